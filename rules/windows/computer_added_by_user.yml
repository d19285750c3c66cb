title: Computer account created by an ordinary user
id: 3232cded-6c6f-4fb3-9178-a367d83169e7
description: >-
  A user without delegated rights created a computer account that has no host name, so no machine
  joined. Several attacks on Kerberos begin with such an account.
level: medium
tags: [attack.persistence, attack.t1136.002]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4741
    PrivilegeList|contains: SeMachineAccountPrivilege
  filter:
    DnsHostName|contains: .
  condition: selection and not filter
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4741
        event_data:
          PrivilegeList: SeMachineAccountPrivilege
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4741
        event_data:
          PrivilegeList: SeMachineAccountPrivilege
          DnsHostName: pc9.corp
