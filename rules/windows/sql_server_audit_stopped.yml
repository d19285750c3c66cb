title: SQL Server's auditing stopped
id: c266c08e-5bcc-4248-bf7d-7776e50b03f8
description: >-
  An audit or an audit specification was turned off or dropped.
level: medium
tags: [attack.defense-evasion, attack.t1562.002]
logsource:
  product: windows
  service: application
detection:
  selection:
    EventID: 33205
    Data|re|i: (?s)statement:\s*(?:drop (?:server|database) audit|alter (?:server|database) audit.*state\s*=\s*off)
  condition: selection
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Application
        event_id: 33205
        event_data:
          param1: statement:DROP SERVER AUDIT [a]
    - host.name: pc1
      winlog:
        channel: Application
        event_id: 33205
        event_data:
          param1: statement:ALTER SERVER AUDIT [a] WITH (STATE = OFF)
  miss:
    - host.name: pc1
      winlog:
        channel: Application
        event_id: 33205
        event_data:
          param1: statement:ALTER SERVER AUDIT [a] WITH (STATE = ON)
