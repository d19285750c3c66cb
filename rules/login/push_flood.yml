title: Flood of push requests
id: 2f9a7c46-e0d3-4b81-a5f7-64c1b8e2d90a
description: >-
  Within fifteen minutes, an account's phone was sent eight or more requests to approve a login.
  Whoever makes them has the password, and may be waiting for its owner to give in.
level: high
standalone: true
name: push_flood
tags: [attack.credential-access, attack.t1621]
correlation:
  type: event_count
  rules: [push_sent]
  group-by: [logwarden.account]
  timespan: 15m
  condition:
    gte: 8
examples:
  match:
    - times: 8
      event: {eventType: system.push.send_factor_verify_push, actor.alternateId: ana@corp.example}
  miss:
    - times: 8
      event: {eventType: system.push.send_factor_verify_push, actor.alternateId: 'user{n}@corp.example'}
---
title: Push request sent
id: c70e5b28-93f4-4a6d-81b2-f3a9d6c04e57
name: push_sent
logsource:
  category: login
detection:
  selection:
    logwarden.login: prompted
  condition: selection
