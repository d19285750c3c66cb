title: Local administrators listed on many machines
id: 1aa39334-216d-495a-a5ac-e813d9138d9f
description: >-
  Within ten minutes, one account listed the local administrators of five or more machines, to map
  where it could go next.
level: medium
tags: [attack.discovery, attack.t1069.001]
correlation:
  type: value_count
  rules: [administrators_listed]
  group-by: [SubjectUserName]
  timespan: 10m
  condition:
    field: host.name
    gte: 5
examples:
  match:
    - times: 5
      event:
        host.name: pc{n}
        winlog:
          channel: Security
          event_id: 4799
          event_data:
            SubjectUserName: ana
            TargetSid: S-1-5-32-544
            CallerProcessName: '-'
  miss:
    - times: 9
      event:
        host.name: pc{n}
        winlog:
          channel: Security
          event_id: 4799
          event_data:
            SubjectUserName: PC1$
            TargetSid: S-1-5-32-544
            CallerProcessName: '-'
---
title: Administrators listed
id: 84426fee-5a3b-44ec-aba5-7b051ce13d3e
name: administrators_listed
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4799
    TargetSid: S-1-5-32-544
  filter:
    SubjectUserName|endswith: $
  condition: selection and not filter
