title: Permissions changed on the domain or its administrators
id: 972fc02a-f75e-49ac-a5d5-e95b9a217ce3
description: >-
  Permissions changed on the domain itself, on AdminSDHolder, which Windows copies to every
  administrator, or on a certificate template. A computer's account changing a unit's permissions
  suggests a relayed logon.
level: high
tags: [attack.persistence, attack.privilege-escalation, attack.t1222.001, attack.t1098, attack.t1484]
logsource:
  product: windows
  service: security
detection:
  changed:
    EventID: 5136
    AttributeLDAPDisplayName: nTSecurityDescriptor
  on_domain:
    ObjectClass: [domainDNS, pKICertificateTemplate]
  on_administrators:
    ObjectDN|startswith: CN=AdminSDHolder,
  on_unit:
    ObjectClass: organizationalUnit
    SubjectUserName|endswith: $
  condition: changed and 1 of on_*
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 5136
        event_data:
          ObjectClass: container
          AttributeLDAPDisplayName: nTSecurityDescriptor
          AttributeValue: x
          OperationType: '%%14674'
          SubjectUserName: ana
          ObjectDN: CN=AdminSDHolder,CN=System,DC=corp
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 5136
        event_data:
          ObjectClass: organizationalUnit
          AttributeLDAPDisplayName: nTSecurityDescriptor
          AttributeValue: x
          OperationType: '%%14674'
          SubjectUserName: ana
          ObjectDN: OU=Sales,DC=corp
