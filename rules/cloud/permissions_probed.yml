title: Permissions probed
id: 466de91e-bd82-4ff6-94af-98a5485e1488
description: >-
  Within ten minutes, one address was denied fifteen or more different actions, as when a stolen
  key is tried out.
level: medium
tags: [attack.discovery, attack.t1580]
correlation:
  type: value_count
  rules: [action_denied]
  group-by: [source.ip]
  timespan: 10m
  condition:
    field: logwarden.action
    gte: 15
replaces:
  - {id: 466de91e-bd82-4ff6-94af-98a5485e1488, title: AWS permissions probed, log_source: 'product:aws'}
examples:
  match:
    - times: 15
      event: {eventSource: iam.amazonaws.com, eventName: 'List{n}', sourceIPAddress: 203.0.113.9, errorCode: AccessDenied}
  miss:
    - times: 30
      event: {eventSource: iam.amazonaws.com, eventName: ListBuckets, sourceIPAddress: 203.0.113.9, errorCode: AccessDenied}
---
title: Action denied
id: 4f8e53e0-2ade-4066-bfb3-53193e57607a
name: action_denied
logsource:
  category: cloud_audit
detection:
  selection:
    event.reason|re|i: denied|unauthori[sz]ed|forbidden
  # Scanners ask every public Kubernetes API for its usual paths.
  filter:
    user.name: 'system:anonymous'
  condition: selection and not filter
