title: Scheduled task that runs a dropped file or hidden code
id: 407ea8e3-61fc-409b-8b12-979a5711866f
description: >-
  A scheduled task runs a file in a temporary or shared folder, encoded or downloaded code, or a
  bare shell.
level: medium
tags: [attack.persistence, attack.execution, attack.t1053.005]
logsource:
  product: windows
detection:
  created:
    EventID: [4698, 4702]
    TaskContent|re|i:
      - <command>[^<]*\b(?:mshta|regsvr32|certutil|bitsadmin|msbuild)\b
      - <(?:command|arguments)>[^<]*(?:\\(?:users\\public|temp|tmp|downloads|desktop|perflogs|\$recycle\.bin|windows\\tasks)\\|%(?:temp|tmp|public)%|\\(?:programdata|appdata\\(?:roaming|local))\\[^\\]+\.(?:exe|dll|bat|cmd|ps1|vbs|js|hta)\b)
      - <arguments>[^<]*(?:\s-e(?:nc?\w*|c)?\s+[\w+/]{20}|\biex\b|downloadstring|frombase64string|javascript:)
      - <command>[^<]*\b(?:cmd|powershell)(?:\.exe)?\W?</command>\s*</exec>
  changed:
    EventID: 4702
    TaskContentNew|re|i:
      - <command>[^<]*\b(?:mshta|regsvr32|certutil|bitsadmin|msbuild)\b
      - <(?:command|arguments)>[^<]*(?:\\(?:users\\public|temp|tmp|downloads|desktop|perflogs|\$recycle\.bin|windows\\tasks)\\|%(?:temp|tmp|public)%|\\(?:programdata|appdata\\(?:roaming|local))\\[^\\]+\.(?:exe|dll|bat|cmd|ps1|vbs|js|hta)\b)
      - <arguments>[^<]*(?:\s-e(?:nc?\w*|c)?\s+[\w+/]{20}|\biex\b|downloadstring|frombase64string|javascript:)
      - <command>[^<]*\b(?:cmd|powershell)(?:\.exe)?\W?</command>\s*</exec>
  started:
    EventID: 200
    ActionName|re|i:
      - \\(?:users\\public|temp|tmp|downloads|desktop|perflogs|\$recycle\.bin|windows\\tasks)\\|%(?:temp|tmp|public)%
      - \\(?:programdata|appdata\\(?:roaming|local))\\[^\\]+\.(?:exe|dll|bat|cmd|ps1|vbs|js|hta)\b
      - \b(?:mshta|regsvr32)\b
  condition: 1 of them
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4698
        event_data:
          TaskName: \u
          TaskContent: <Exec><Command>C:\Users\Public\u.exe</Command></Exec>
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-TaskScheduler/Operational
        event_id: 200
        event_data:
          ActionName: C:\Users\Public\u.exe
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4698
        event_data:
          TaskName: \u
          TaskContent: <Exec><Command>C:\Program Files\App\app.exe</Command></Exec>
