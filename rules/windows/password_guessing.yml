title: Windows password guessing
id: 43b8e379-cc6d-4c8b-8474-ec04457f357c
description: >-
  One address failed to log on twenty or more times within five minutes.
level: medium
tags: [attack.credential-access, attack.t1110.001]
correlation:
  type: event_count
  rules: [windows_failed_logon]
  group-by: [source.ip]
  timespan: 5m
  condition:
    gte: 20
examples:
  match:
    - times: 20
      event:
        host.name: pc1
        winlog:
          channel: Security
          event_id: 4625
          event_data:
            TargetUserName: administrator
            IpAddress: 203.0.113.9
            LogonType: '3'
  miss:
    - times: 6
      event:
        host.name: pc1
        winlog:
          channel: Security
          event_id: 4625
          event_data:
            TargetUserName: ana
            IpAddress: 203.0.113.9
            LogonType: '3'
---
title: Failed Windows logon
id: b3368564-93b1-4c08-b59a-bf58d7dae315
name: windows_failed_logon
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID:
      - 4625
      - 4771
  condition: selection
