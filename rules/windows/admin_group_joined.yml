title: Account added to a Windows administrators' group
id: ace7f07f-8e68-46c8-849d-b7bc9f60eff4
description: >-
  An account joined the local, domain or enterprise administrators.
level: medium
tags: [attack.privilege-escalation, attack.persistence, attack.t1098.007]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID:
      - 4728
      - 4732
      - 4756
    TargetSid:
      - S-1-5-32-544
      - S-1-5-21-*-512
      - S-1-5-21-*-519
  condition: selection
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4732
        event_data:
          TargetSid: S-1-5-32-544
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4732
        event_data:
          TargetSid: S-1-5-32-545
