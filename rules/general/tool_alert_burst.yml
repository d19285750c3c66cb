title: Burst of minor third-party alerts
id: 5f997411-9371-448e-9ec7-cb25570c3326
description: >-
  Within five minutes, other tools raised a hundred or more minor alerts about one host that speak
  of scanning or attack.
level: low
escalates_at: 1000
standalone: true
name: tool_alert_burst
tags: [attack.reconnaissance, attack.t1595]
correlation:
  type: event_count
  rules: [minor_tool_alert]
  group-by: [logwarden.target]
  timespan: 5m
  condition:
    gte: 100
examples:
  match:
    - times: 100
      event: {host.name: web01, rule: {level: 5, description: Web server 400 error code.}}
  miss:
    - times: 200
      event: {host.name: web01, rule: {level: 5, description: Invalid TLS record.}}
---
title: Minor third-party alert about a step of an attack
id: 75830d53-07c3-427e-8eef-b612be468593
name: minor_tool_alert
logsource:
  category: tool_alert
detection:
  selection:
    logwarden.tactic|exists: true
    logwarden.tool_alert|lt: 0.55
  condition: selection
