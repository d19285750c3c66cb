title: Account disguised as another kind
id: 8d343bab-9608-4628-859b-f1445f37410f
description: >-
  A user was named like a computer, which hides it from lists, or a computer was renamed like a
  user, which can win a domain controller's ticket.
level: high
tags: [attack.persistence, attack.defense-evasion, attack.t1136, attack.t1036.010]
logsource:
  product: windows
  service: security
detection:
  created:
    EventID: 4720
    TargetUserName|endswith: $
  was_computer:
    EventID: 4781
    OldTargetUserName|endswith: $
  is_computer:
    EventID: 4781
    NewTargetUserName|endswith: $
  condition: created or (was_computer and not is_computer) or (is_computer and not was_computer)
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4720
        event_data:
          TargetUserName: backup$
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4781
        event_data:
          OldTargetUserName: PC9$
          NewTargetUserName: DC1
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4781
        event_data:
          OldTargetUserName: PC9$
          NewTargetUserName: PC8$
