title: Third-party alerts move on from scanning
id: cc4f743c-1723-4dff-b56d-682d15fa9e6d
description: >-
  Within six hours of a burst of scanning alerts about a host, other tools reported something rare
  on it that takes a foothold, such as a gain of privileges.
level: medium
tags: [attack.privilege-escalation, attack.t1068]
correlation:
  type: temporal_ordered
  rules: [tool_alert_burst, rare_alert_from_inside]
  group-by: [logwarden.target]
  timespan: 6h
examples:
  match:
    - times: 100
      event: {host.name: web01, rule: {level: 5, description: Web server 400 error code.}}
    - {host.name: web01, rule: {level: 3, description: User changed to root.}}
  miss:
    - times: 100
      event: {host.name: web01, rule: {level: 5, description: Web server 400 error code.}}
    - {host.name: db01, rule: {level: 3, description: User changed to root.}}
---
title: Rare third-party alert about a step that takes a foothold
id: 2556685e-9ca4-4c89-8ba7-cebce91b425a
name: rare_alert_from_inside
logsource:
  category: tool_alert
detection:
  selection:
    logwarden.tactic: [execution, persistence, privilege-escalation, lateral-movement, command-and-control, exfiltration]
    logwarden.earlier_hours|lte: 2
  condition: selection
