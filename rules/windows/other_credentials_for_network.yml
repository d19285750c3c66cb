title: Session given other credentials for the network
id: e9490e3d-c74f-4c48-af1d-993cc02be982
description: >-
  A process was started with other credentials for the network only. Passing a hash or a ticket
  begins so, as does runas /netonly.
level: medium
tags: [attack.lateral-movement, attack.defense-evasion, attack.t1550.002, attack.t1134.003]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4624
    LogonType: 9
    LogonProcessName|startswith: seclogo
  condition: selection
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4624
        event_data:
          LogonType: '9'
          LogonProcessName: seclogo
          TargetUserName: ana
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4624
        event_data:
          LogonType: '2'
          LogonProcessName: seclogo
          TargetUserName: ana
