title: Password or lockout policy changed directly
id: bef5f20b-232d-4649-903b-aff8fd0a1772
description: >-
  A user's account changed the password or lockout policy. Group Policy makes such changes as the
  machine.
level: medium
tags: [attack.defense-evasion, attack.t1484]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4739
  filter:
    SubjectUserName:
      - '*$'
      - SYSTEM
  condition: selection and not filter
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4739
        event_data:
          SubjectUserName: ana
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4739
        event_data:
          SubjectUserName: DC1$
