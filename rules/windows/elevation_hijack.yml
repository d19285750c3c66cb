title: Handler of a self-elevating program redirected
id: a2ab2ae9-d337-4237-8619-17c814fe45f0
description: >-
  A user's own registry redirects something that Windows' self-elevating programs open, to run
  code as an administrator without a prompt.
level: high
tags: [attack.privilege-escalation, attack.defense-evasion, attack.t1548.002]
logsource:
  product: windows
  category: registry_set
detection:
  selection:
    TargetObject|re|i:
      - ^hk(?:u|cu)\\.*classes\\(?:ms-settings|mscfile|exefile|folder|launcher\.systemsettings|appx82a6\w+)\\(?:shell\\\w+\\command|curver)
      - ^hk(?:u|cu)\\(?:[^\\]+\\)?(?:volatile )?environment\\(?:windir|systemroot)$
      - ^hk(?:u|cu)\\.*(?:\\app paths\\control\.exe|classes\\.*\\symboliclinkvalue$)
  condition: 1 of them
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKU\S-1-5-21-1-1001_Classes\ms-settings\shell\open\command\(Default)
          Details: C:\Users\Public\u.exe
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKU\S-1-5-21-1-1001_Classes\zoom\shell\open\command\(Default)
          Details: C:\Program Files\App\app.exe
