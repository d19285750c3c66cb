title: Saved credentials or an authority's key exported
id: 36d3c848-f098-4ace-ac5f-4e2794f11803
description: >-
  Credential Manager's passwords, or a certificate authority's database, were written to a backup
  by a user.
level: medium
tags: [attack.credential-access, attack.t1555.004, attack.t1649]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: [4876, 5376]
  filter:
    SubjectUserName|endswith: $
  condition: selection and not filter
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 5376
        event_data:
          SubjectUserName: ana
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4876
        event_data:
          SubjectUserName: CA1$
