title: Services, sessions or accounts queried on many machines
id: 22c397c0-3299-4ff1-97a3-b2d42d62cac1
description: >-
  Within five minutes, one address opened the management pipes of twenty or more machines.
level: medium
tags: [attack.discovery, attack.t1018, attack.t1135, attack.t1087]
correlation:
  type: value_count
  rules: [management_pipe_opened]
  group-by: [source.ip]
  timespan: 5m
  condition:
    field: host.name
    gte: 20
examples:
  match:
    - times: 20
      event:
        host.name: pc{n}
        winlog:
          channel: Security
          event_id: 5145
          event_data:
            SubjectUserName: ana
            IpAddress: 10.0.0.9
            ShareName: \\*\IPC$
            RelativeTargetName: svcctl
            AccessMask: '0x2'
  miss:
    - times: 5
      event:
        host.name: pc{n}
        winlog:
          channel: Security
          event_id: 5145
          event_data:
            SubjectUserName: ana
            IpAddress: 10.0.0.9
            ShareName: \\*\IPC$
            RelativeTargetName: svcctl
            AccessMask: '0x2'
---
title: Management pipe opened
id: 87dd4ba3-7622-4e6d-a8ae-3d60e9adf5b7
name: management_pipe_opened
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 5145
    ShareName|endswith: IPC$
    RelativeTargetName: [svcctl, samr, wkssvc, winreg]
  filter:
    SubjectUserName|endswith: $
  condition: selection and not filter
