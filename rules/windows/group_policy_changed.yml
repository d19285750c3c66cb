title: Group Policy's tasks, scripts or permissions changed
id: f85aaa5a-f838-4798-b54f-896a358c57af
description: >-
  A Group Policy object was given a task or a script to run, or its permissions changed.
  Administrators do this too.
level: low
tags: [attack.privilege-escalation, attack.t1484.001]
logsource:
  product: windows
  service: security
detection:
  policy:
    EventID: 5136
    ObjectClass: groupPolicyContainer
  permissions:
    AttributeLDAPDisplayName: nTSecurityDescriptor
  code:
    AttributeValue|contains:
      - AADCED64-746C-4633-A97C-D61349046527
      - 42B5FAAE-6536-11D2-AE5A-0000F87571E3
  condition: policy and (permissions or code)
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 5136
        event_data:
          ObjectClass: groupPolicyContainer
          AttributeLDAPDisplayName: nTSecurityDescriptor
          AttributeValue: x
          OperationType: '%%14674'
          SubjectUserName: ana
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 5136
        event_data:
          ObjectClass: groupPolicyContainer
          AttributeLDAPDisplayName: versionNumber
          AttributeValue: x
          OperationType: '%%14674'
          SubjectUserName: ana
