title: Driver installed from outside the system and program folders
id: 95f65f2b-0984-4471-903b-4929f8768f82
description: >-
  A kernel driver was installed from a folder that installers do not use. Intruders bring a driver
  to stop security software or to read protected memory.
level: medium
tags: [attack.privilege-escalation, attack.persistence, attack.t1068, attack.t1543.003]
logsource:
  product: windows
detection:
  installed:
    EventID: 7045
    ImagePath|re|i: ^(?:\\\?\?\\)?[a-z]:\\.*\.sys$
  audited:
    EventID: 4697
    ServiceFileName|re|i: ^(?:\\\?\?\\)?[a-z]:\\.*\.sys$
  registry:
    EventID: 13
    TargetObject|endswith: \ImagePath
    Details|re|i: ^(?:\\\?\?\\)?[a-z]:\\.*\.sys$
  filter:
    - ImagePath|re|i: :\\(?:windows\\(?:system32|syswow64)|program files|programdata\\[^\\]+\\)
    - ServiceFileName|re|i: :\\(?:windows\\(?:system32|syswow64)|program files|programdata\\[^\\]+\\)
    - Details|re|i: :\\(?:windows\\(?:system32|syswow64)|program files|programdata\\[^\\]+\\)
  condition: (installed or audited or registry) and not filter
examples:
  match:
    - host.name: pc1
      winlog:
        channel: System
        event_id: 7045
        event_data:
          ImagePath: C:\tools\a.sys
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4697
        event_data:
          ServiceFileName: C:\Users\ana\a.sys
  miss:
    - host.name: pc1
      winlog:
        channel: System
        event_id: 7045
        event_data:
          ImagePath: C:\Windows\System32\drivers\a.sys
