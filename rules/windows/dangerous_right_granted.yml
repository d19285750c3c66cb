title: Right to take over the system granted
id: e742e34b-9eec-4d31-973e-2f8d6ccb8ab8
description: >-
  Someone gave an account a user right that is enough to become SYSTEM, and not through Group
  Policy.
level: medium
tags: [attack.privilege-escalation, attack.t1134, attack.t1098]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4704
    PrivilegeList|re|i: se(?:debug|tcb|createtoken|loaddriver|takeownership|restore|enabledelegation)privilege
  filter:
    SubjectUserName|endswith: $
  condition: selection and not filter
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4704
        event_data:
          PrivilegeList: SeDebugPrivilege
          SubjectUserName: ana
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4704
        event_data:
          PrivilegeList: SeDebugPrivilege
          SubjectUserName: PC1$
