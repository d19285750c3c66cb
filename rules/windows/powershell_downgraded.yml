title: PowerShell 2 started from a newer version
id: 0cfd0d71-ad5d-4e87-879b-71aebe9b60ac
description: >-
  A newer PowerShell started the version 2 engine, which has no script logging and no malware
  scanning.
level: medium
tags: [attack.defense-evasion, attack.t1562.010]
logsource:
  product: windows
  category: ps_classic_start
detection:
  selection:
    - EngineVersion|startswith: '2.'
      HostVersion|re: ^[3-7]\.
    - EngineVersion|startswith: '2.'
      HostApplication|re|i: \s-v\w*\s+2
  condition: selection
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Windows PowerShell
        event_id: 400
        event_data:
          param3: "\tHostName=ConsoleHost\n\tHostVersion=2.0\n\tHostApplication=powershell -version 2\n\tEngineVersion=2.0"
  miss:
    - host.name: pc1
      winlog:
        channel: Windows PowerShell
        event_id: 400
        event_data:
          param3: "\tHostVersion=5.1\n\tEngineVersion=5.1"
