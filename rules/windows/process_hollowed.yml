title: Running program's image replaced
id: b115db1a-54e6-4ccc-b242-3313e9675487
description: >-
  The code of a running Windows program no longer matches its file, as after process hollowing.
level: medium
tags: [attack.defense-evasion, attack.t1055.012]
logsource:
  product: windows
  category: process_tampering
detection:
  selection:
    Type: Image is replaced
    Image|re|i:
      - ^[a-z]:\\windows\\
      - \\(?:users\\public|temp|tmp|downloads|desktop|perflogs|\$recycle\.bin|windows\\tasks)\\|%(?:temp|tmp|public)%
  condition: selection
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 25
        event_data:
          Image: C:\Windows\System32\svchost.exe
          Type: Image is replaced
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 25
        event_data:
          Image: C:\Program Files\App\app.exe
          Type: Image is replaced
