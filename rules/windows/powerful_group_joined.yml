title: Account added to a group that can take over the domain
id: 7dc405da-e84e-4e08-970b-0293e1c13355
description: >-
  An account joined a group that is not called an administrators' group but can become one, such
  as the backup operators or the DNS administrators.
level: medium
tags: [attack.privilege-escalation, attack.persistence, attack.t1098.007]
logsource:
  product: windows
  service: security
detection:
  added:
    EventID: [4728, 4732, 4756]
  by_identifier:
    TargetSid|re: ^S-1-5-(?:32-(?:548|549|550|551)|21-.*-(?:516|518|520|526|527))$
  by_name:
    TargetUserName:
      - DnsAdmins
      - Organization Management
      - Exchange Trusted Subsystem
      - Exchange Windows Permissions
  condition: added and 1 of by_*
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4732
        event_data:
          TargetUserName: DnsAdmins
          TargetSid: S-1-5-21-1-1101
          SubjectUserName: ana
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4732
        event_data:
          TargetUserName: Sales
          TargetSid: S-1-5-21-1-1101
          SubjectUserName: ana
