title: SQL Server allowed to run commands, or its administrators changed
id: 78323792-7a73-4b5a-91e1-cdf9e88e213d
description: >-
  SQL Server may now run operating system commands or outside code, its sa login was enabled, or a
  login became a system administrator.
level: medium
tags: [attack.persistence, attack.execution, attack.t1505.001, attack.t1098]
logsource:
  product: windows
  service: application
detection:
  option:
    EventID: 15457
    param1:
      - xp_cmdshell
      - clr enabled
      - Ole Automation Procedures
      - external scripts enabled
    param3: 1
  statement:
    EventID: 33205
    Data|re|i: statement:.*(?:alter login \[?sa\]? enable|role \[?(?:sysadmin|securityadmin)\]? add member|xp_cmdshell)
  condition: 1 of them
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Application
        event_id: 15457
        event_data:
          param1: xp_cmdshell
          param2: '0'
          param3: '1'
    - host.name: pc1
      winlog:
        channel: Application
        event_id: 33205
        event_data:
          param1: statement:ALTER LOGIN [sa] ENABLE
  miss:
    - host.name: pc1
      winlog:
        channel: Application
        event_id: 15457
        event_data:
          param1: xp_cmdshell
          param2: '1'
          param3: '0'
