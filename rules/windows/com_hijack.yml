title: COM class pointed at a script or a dropped file
id: 01d67b88-a3b0-4d5b-bdc8-ca5e9389391b
description: >-
  A COM class now loads a scriptlet, or a library in a temporary or shared folder, whenever a
  program uses it.
level: medium
tags: [attack.persistence, attack.t1546.015]
logsource:
  product: windows
  category: registry_set
detection:
  server:
    TargetObject|re|i: \\clsid\\.*\\(?:inproc|local)server32\\\(default\)$
    Details|re|i:
      - \\(?:users\\public|temp|tmp|downloads|desktop|perflogs|\$recycle\.bin|windows\\tasks)\\|%(?:temp|tmp|public)%
      - \\(?:programdata|appdata\\(?:roaming|local))\\[^\\]+\.(?:exe|dll|bat|cmd|ps1|vbs|js|hta)\b
  scriptlet:
    TargetObject|contains: \ScriptletURL
  condition: 1 of them
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKU\S-1-5-21-1-1001_Classes\CLSID\{1}\InprocServer32\(Default)
          Details: C:\Users\Public\a.dll
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKU\S-1-5-21-1-1001_Classes\CLSID\{1}\InprocServer32\(Default)
          Details: C:\Program Files\App\a.dll
