title: Trust with another domain created
id: f789ee8d-ef6b-4f08-b4a0-c26b09de1652
description: >-
  The domain now trusts another one, whose accounts can be given rights in it.
level: medium
tags: [attack.persistence, attack.t1484.002]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: [4706, 4865]
  condition: 1 of them
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4706
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4707
