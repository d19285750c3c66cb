title: Several unfamiliar third-party alerts
id: 0f0f6a1e-5f0c-4a57-9d53-7b1c2f4e8a66
description: >-
  Within an hour, other tools raised three or more kinds of alert that they had never raised for
  this host.
level: medium
correlation:
  type: value_count
  rules: [unfamiliar_tool_alert]
  group-by: [host.name]
  timespan: 1h
  condition:
    field: rule.name
    gte: 3
examples:
  match:
    - {'@timestamp': '2026-03-01T10:00:00Z', host.name: db01, rule: {level: 3, description: Agent started.}}
    - times: 3
      event: {'@timestamp': '2026-03-04T10:00:00Z', host.name: db01, rule: {level: 3, description: 'Check {n} failed.'}}
  miss:
    - times: 3
      event: {'@timestamp': '2026-03-01T10:00:00Z', host.name: db01, rule: {level: 3, description: 'Check {n} failed.'}}
    - times: 3
      event: {'@timestamp': '2026-03-04T10:00:00Z', host.name: db01, rule: {level: 3, description: 'Check {n} failed.'}}
---
title: Third-party alert that is new for its host
id: 7c1d3b52-0a8e-4e0b-b6f4-2d9a5c7e1f30
name: unfamiliar_tool_alert
logsource:
  category: behaviour
detection:
  selection:
    logwarden.signals: new_tool_alert
  condition: selection
