title: Key, certificate or service name added to a user
id: 4509068d-61f3-467a-9e78-154d230145b3
description: >-
  Someone gave an account a key or a certificate to log on with, or gave a user a service name,
  whose ticket can be cracked for the password.
level: medium
tags: [attack.persistence, attack.credential-access, attack.t1098, attack.t1556, attack.t1558.003]
logsource:
  product: windows
  service: security
detection:
  added:
    EventID: 5136
    OperationType:
      - '%%14674'
      - Value Added
  key:
    AttributeLDAPDisplayName:
      - msDS-KeyCredentialLink
      - altSecurityIdentities
  service:
    AttributeLDAPDisplayName: servicePrincipalName
    ObjectClass: user
  filter:
    SubjectUserName:
      - '*$'
      - MSOL_*
  condition: added and (key or service) and not filter
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 5136
        event_data:
          ObjectClass: user
          AttributeLDAPDisplayName: servicePrincipalName
          AttributeValue: x
          OperationType: '%%14674'
          SubjectUserName: ana
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 5136
        event_data:
          ObjectClass: user
          AttributeLDAPDisplayName: msDS-KeyCredentialLink
          AttributeValue: x
          OperationType: '%%14674'
          SubjectUserName: ana
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 5136
        event_data:
          ObjectClass: computer
          AttributeLDAPDisplayName: servicePrincipalName
          AttributeValue: x
          OperationType: '%%14674'
          SubjectUserName: ana
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 5136
        event_data:
          ObjectClass: user
          AttributeLDAPDisplayName: msDS-KeyCredentialLink
          AttributeValue: x
          OperationType: '%%14674'
          SubjectUserName: MSOL_1
