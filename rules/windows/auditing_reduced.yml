title: Windows auditing reduced
id: 008a3289-f26f-401a-b9b6-e5a925a24887
description: >-
  Someone stopped the auditing of a kind of event, or changed what a certificate authority audits,
  and not through Group Policy.
level: medium
tags: [attack.defense-evasion, attack.t1562.002]
logsource:
  product: windows
  service: security
detection:
  removed:
    EventID: [4719, 4912]
    AuditPolicyChanges|contains: ['8448', '8450', removed]
  authority:
    EventID: 4885
  filter:
    SubjectUserName|endswith: $
  condition: (removed or authority) and not filter
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4719
        event_data:
          AuditPolicyChanges: '%%8448'
          SubjectUserName: ana
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4719
        event_data:
          AuditPolicyChanges: '%%8449'
          SubjectUserName: ana
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4719
        event_data:
          AuditPolicyChanges: '%%8448'
          SubjectUserName: PC1$
