title: Third-party alerts span several tactics
id: 78aadb62-055f-470b-91b7-25c071baa64f
description: >-
  Within six hours, rare alerts of other tools about one host spoke of four different steps of an
  attack.
level: medium
correlation:
  type: value_count
  rules: [rare_alert_with_a_tactic]
  group-by: [logwarden.target]
  timespan: 6h
  condition:
    field: logwarden.tactic
    gte: 4
examples:
  match:
    - {host.name: web01, rule: {level: 5, description: Port scan.}}
    - {host.name: web01, rule: {level: 5, description: SQL injection attempt.}}
    - {host.name: web01, rule: {level: 5, description: Possible web shell.}}
    - {host.name: web01, rule: {level: 5, description: Rule 7., mitre.tactic: [Lateral Movement]}}
  miss:
    - times: 9
      event: {host.name: web01, rule: {level: 5, description: 'Scan of port {n}.'}}
---
title: Rare third-party alert about a step of an attack
id: 27ad4e5b-0451-4749-ad18-7b2104bcd53f
name: rare_alert_with_a_tactic
logsource:
  category: tool_alert
detection:
  selection:
    logwarden.earlier_hours|lte: 2
  condition: selection
