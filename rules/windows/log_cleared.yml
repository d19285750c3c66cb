title: Windows event log cleared
id: a4e565de-f8c1-482d-9f82-bb3591200358
description: >-
  Someone emptied an event log.
level: high
tags: [attack.defense-evasion, attack.t1070.001]
logsource:
  product: windows
detection:
  security:
    Channel: Security
    EventID: 1102
  system:
    Channel: System
    EventID: 104
    Provider_Name: Microsoft-Windows-Eventlog
  condition: security or system
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 1102
  miss:
    - host.name: pc1
      winlog:
        channel: Application
        event_id: 1102
