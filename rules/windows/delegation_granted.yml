title: Account allowed to impersonate others
id: ae1073c0-b603-4702-9ff7-4bb07bd62f6d
description: >-
  An account was trusted for Kerberos delegation, so whoever controls it can act as other users.
level: high
tags: [attack.persistence, attack.privilege-escalation, attack.t1098, attack.t1134]
logsource:
  product: windows
  service: security
detection:
  flag:
    EventID: [4738, 4742]
    UserAccountControl|contains: ['2093', '2098']
  services:
    EventID: [4738, 4742]
    AllowedToDelegateTo|contains: /
  attribute:
    EventID: 5136
    OperationType:
      - '%%14674'
      - Value Added
    AttributeLDAPDisplayName:
      - msDS-AllowedToDelegateTo
      - msDS-AllowedToActOnBehalfOfOtherIdentity
  condition: 1 of them
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4742
        event_data:
          TargetUserName: bo
          UserAccountControl: '%%2093'
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 5136
        event_data:
          ObjectClass: user
          AttributeLDAPDisplayName: msDS-AllowedToActOnBehalfOfOtherIdentity
          AttributeValue: x
          OperationType: '%%14674'
          SubjectUserName: ana
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4742
        event_data:
          TargetUserName: bo
          UserAccountControl: '%%2087'
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 5136
        event_data:
          ObjectClass: user
          AttributeLDAPDisplayName: description
          AttributeValue: x
          OperationType: '%%14674'
          SubjectUserName: ana
