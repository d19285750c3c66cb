title: Administration that is new for the account
id: 9daa2978-4d19-494d-a0eb-d16350598c1f
description: >-
  An administrator changed users, rights or credentials in a way that it had not before.
level: low
tags: [attack.persistence, attack.t1098]
correlation:
  type: event_count
  rules: [new_action]
  group-by: [logwarden.account]
  timespan: 1s
  condition:
    gte: 1
examples:
  match:
    - &usual {eventTime: '2026-03-02T10:00:00Z', eventSource: iam.amazonaws.com, eventName: CreateUser, userIdentity.userName: ops}
    - {<<: *usual, eventTime: '2026-03-05T10:00:00Z', eventName: CreateRole}
  miss:
    - *usual
    - {<<: *usual, eventTime: '2026-03-05T10:00:00Z'}
---
title: Action that is new for an administrator
id: e2b8f6a3-49d1-4c70-9a5e-1f7c3d86b024
name: new_action
logsource:
  category: cloud_change
detection:
  selection:
    logwarden.signals: new_action
  filter:
    logwarden.signals: new_administrator
  condition: selection and not filter
