title: Kerberos spoken by a script or a dropped program
id: 2fd2eee2-e91d-4fc0-8c7b-9852aa3a9d0b
description: >-
  A script host or a program in a temporary or shared folder talked to Kerberos itself. Ordinary
  programs leave that to LSASS, and tools that steal or forge tickets do not.
level: medium
tags: [attack.credential-access, attack.t1558]
logsource:
  product: windows
  category: network_connection
detection:
  selection:
    Initiated: 'true'
    DestinationPort: 88
    Image|re|i:
      - \\(?:powershell|pwsh|rundll32|regsvr32|mshta|msbuild)\.exe$
      - \\(?:users\\public|temp|tmp|downloads|desktop|perflogs|\$recycle\.bin|windows\\tasks)\\|%(?:temp|tmp|public)%
      - \\(?:programdata|appdata\\(?:roaming|local))\\[^\\]+\.(?:exe|dll|bat|cmd|ps1|vbs|js|hta)\b
  condition: selection
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 3
        event_data:
          Image: C:\Users\Public\u.exe
          Initiated: 'true'
          DestinationPort: '88'
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 3
        event_data:
          Image: C:\Windows\System32\lsass.exe
          Initiated: 'true'
          DestinationPort: '88'
