title: Service installed from another machine
id: a1e1e384-4452-467d-9d15-eae6fb695889
description: >-
  An account opened the service manager over the network, and within ten seconds a service was
  installed.
level: medium
tags: [attack.lateral-movement, attack.execution, attack.t1569.002, attack.t1021.002]
correlation:
  type: temporal_ordered
  rules: [service_manager_opened, service_installed]
  group-by: [host.name]
  timespan: 10s
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 5145
        event_data:
          SubjectUserName: ana
          IpAddress: 10.0.0.9
          ShareName: \\*\IPC$
          RelativeTargetName: svcctl
          AccessMask: '0x2'
    - host.name: pc1
      winlog:
        channel: System
        event_id: 7045
        event_data:
          ImagePath: C:\Program Files\App\app.exe
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 5145
        event_data:
          SubjectUserName: SCCM$
          IpAddress: 10.0.0.9
          ShareName: \\*\IPC$
          RelativeTargetName: svcctl
          AccessMask: '0x2'
    - host.name: pc1
      winlog:
        channel: System
        event_id: 7045
        event_data:
          ImagePath: C:\Program Files\App\app.exe
---
title: Service manager opened
id: f3384ea6-336a-4d9d-ae7f-2d88cc62cae4
name: service_manager_opened
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 5145
    RelativeTargetName: svcctl
  filter:
    SubjectUserName|endswith: $
  condition: selection and not filter
---
title: Service installed
id: 607875c6-7614-4e6d-8f88-54b82d2a6fc9
name: service_installed
logsource:
  product: windows
  service: system
detection:
  selection:
    EventID: 7045
  condition: selection
