title: SID history added to an account
id: 62ac905f-1637-42ae-b300-5aee24f7f8db
description: >-
  An account was given another account's identifier, and with it that account's rights. Only a
  domain migration needs this.
level: high
tags: [attack.privilege-escalation, attack.t1134.005]
logsource:
  product: windows
  service: security
detection:
  added:
    EventID: [4765, 4766]
  changed:
    EventID: [4738, 4742]
    SidHistory|contains: S-1-
  condition: 1 of them
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4765
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4738
        event_data:
          SidHistory: '-'
