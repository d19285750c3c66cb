title: Domain controller's recovery password set
id: 309c869f-a4f5-4302-838e-54e1d2456e9e
description: >-
  The password of a domain controller's local recovery account was set. That account outlasts any
  reset of the domain's passwords.
level: medium
tags: [attack.persistence, attack.t1098]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4794
  condition: 1 of them
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4794
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4724
