title: Windows logon after password guessing
id: ac133b0d-aaef-4018-a991-2ff54941b3b6
description: >-
  An address logged on soon after failing twenty or more times. Treat the account as taken until
  its owner says otherwise.
level: high
tags: [attack.initial-access, attack.t1078, attack.t1110]
correlation:
  type: temporal_ordered
  rules: [windows_many_failed_logons, windows_remote_logon]
  group-by: [source.ip]
  timespan: 10m
examples:
  match:
    - times: 20
      event:
        host.name: pc1
        winlog:
          channel: Security
          event_id: 4625
          event_data:
            TargetUserName: ana
            IpAddress: 203.0.113.9
            LogonType: '3'
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4624
        event_data:
          TargetUserName: ana
          IpAddress: 203.0.113.9
          LogonType: '10'
  miss:
    - times: 20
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
title: Many failed Windows logons
id: d2f5e35c-2d9f-4eaf-8e55-72ae4f6df77a
name: windows_many_failed_logons
correlation:
  type: event_count
  rules: [windows_failed_logon]
  group-by: [source.ip]
  timespan: 10m
  condition:
    gte: 20
---
title: Windows logon over the network
id: 4eada9b6-a33a-45f3-b032-216c36ed02c3
name: windows_remote_logon
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4624
    LogonType:
      - 3
      - 10
  filter:
    user.name:
      - '*$'
      - ANONYMOUS LOGON
  condition: selection and not filter
