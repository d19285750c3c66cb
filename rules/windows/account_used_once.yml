title: Account created and soon deleted
id: 55634e7d-555d-4283-ad77-c918c36fb00a
description: >-
  An account was deleted within an hour of its creation, as when an intruder tidies up.
level: medium
tags: [attack.persistence, attack.defense-evasion, attack.t1136, attack.t1070.009]
correlation:
  type: temporal
  rules: [windows_account_added, windows_account_removed]
  group-by: [TargetSid]
  timespan: 1h
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4720
        event_data:
          TargetSid: S-1-5-21-1-1105
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4726
        event_data:
          TargetSid: S-1-5-21-1-1105
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4720
        event_data:
          TargetSid: S-1-5-21-1-1105
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4726
        event_data:
          TargetSid: S-1-5-21-1-1106
---
title: Windows account added
id: 06e36f73-233d-4f00-9f46-1d731fdbb8b8
name: windows_account_added
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: [4720, 4741]
  filter:
    SubjectUserName|endswith: $
  condition: selection and not filter
---
title: Windows account removed
id: fc13aafd-c8f2-46a4-abfd-aa8a9a3348f9
name: windows_account_removed
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: [4726, 4743]
  filter:
    SubjectUserName|endswith: $
  condition: selection and not filter
