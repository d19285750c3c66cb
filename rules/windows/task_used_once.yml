title: Scheduled task created and deleted at once
id: fb849a70-7bb7-4a5a-838f-f04ba09cfc3b
description: >-
  An account created a task and deleted it within a minute, which is how a command is run on
  another machine through the scheduler.
level: medium
tags: [attack.execution, attack.lateral-movement, attack.t1053.005]
correlation:
  type: temporal_ordered
  rules: [task_created, task_deleted]
  group-by: [host.name, TaskName]
  timespan: 1m
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4698
        event_data:
          TaskName: \a
          SubjectUserName: ana
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4699
        event_data:
          TaskName: \a
          SubjectUserName: ana
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4698
        event_data:
          TaskName: \a
          SubjectUserName: PC1$
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4699
        event_data:
          TaskName: \a
          SubjectUserName: PC1$
---
title: Task created
id: 1bd03c3e-6c75-4cd3-ac69-23bf2c945ab5
name: task_created
logsource:
  product: windows
detection:
  selection:
    - Channel: Security
      EventID: 4698
    - Channel: Microsoft-Windows-TaskScheduler/Operational
      EventID: 106
  filter:
    - SubjectUserName|endswith: $
    - UserContext|re|i: \$$|system$|^s-1-5-18$
    - UserName|re|i: \$$|system$|^s-1-5-18$
    - TaskName|re|i: s-1-5-21-|^\\microsoft\\|^\\mozilla\\
  condition: selection and not filter
---
title: Task deleted
id: c733a105-5bd1-41eb-9508-7532360b385e
name: task_deleted
logsource:
  product: windows
detection:
  selection:
    - Channel: Security
      EventID: 4699
    - Channel: Microsoft-Windows-TaskScheduler/Operational
      EventID: 141
  filter:
    - SubjectUserName|endswith: $
    - UserContext|re|i: \$$|system$|^s-1-5-18$
    - UserName|re|i: \$$|system$|^s-1-5-18$
    - TaskName|re|i: s-1-5-21-|^\\microsoft\\|^\\mozilla\\
  condition: selection and not filter
