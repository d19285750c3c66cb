title: Certificate requested in another's name
id: a0874be3-d48c-45af-9556-5321967d6d96
description: >-
  A certificate was requested for a user that the requester chose, or a template now lets
  requesters choose. Such a certificate logs on as that user.
level: high
tags: [attack.credential-access, attack.privilege-escalation, attack.t1649]
logsource:
  product: windows
  service: security
detection:
  request:
    EventID: [4886, 4887]
    Attributes|re|i: san:.*upn=
  template:
    EventID: 5136
    AttributeLDAPDisplayName: msPKI-Certificate-Name-Flag
    OperationType:
      - '%%14674'
      - Value Added
    AttributeValue|re: '[13579]$'
  condition: 1 of them
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4887
        event_data:
          Attributes: CertificateTemplate:User SAN:upn=administrator@corp
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4887
        event_data:
          Attributes: CertificateTemplate:User
