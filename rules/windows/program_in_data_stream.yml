title: Program hidden in an alternate data stream
id: 5b9c7c93-80a5-4825-906c-28de1f2a3db8
description: >-
  A program or a script was written to a file's alternate stream, where folder listings do not
  show it.
level: medium
tags: [attack.defense-evasion, attack.t1564.004]
logsource:
  product: windows
  service: sysmon
detection:
  selection:
    EventID: [11, 15]
    TargetFilename|re|i: \\[^\\]*:[^\\]*\.(?:exe|dll|ps1|vbs|js|bat|hta)$
  condition: selection
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 15
        event_data:
          TargetFilename: C:\a\notes.txt:u.exe
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 15
        event_data:
          TargetFilename: C:\a\u.exe:Zone.Identifier
