title: AWS permissions probed
id: 466de91e-bd82-4ff6-94af-98a5485e1488
description: >-
  Within ten minutes, one address was denied fifteen or more different actions, as when a stolen
  key is tried out.
level: medium
tags: [attack.discovery, attack.t1580]
correlation:
  type: value_count
  rules: [aws_denied]
  group-by: [source.ip]
  timespan: 10m
  condition:
    field: eventName
    gte: 15
examples:
  match:
    - times: 15
      event:
        eventSource: iam.amazonaws.com
        eventName: List{n}
        sourceIPAddress: 203.0.113.9
        userIdentity:
          type: IAMUser
          userName: ci
        errorCode: AccessDenied
  miss:
    - times: 30
      event:
        eventSource: iam.amazonaws.com
        eventName: ListBuckets
        sourceIPAddress: 203.0.113.9
        userIdentity:
          type: IAMUser
          userName: ci
        errorCode: AccessDenied
---
title: AWS action denied
id: 4f8e53e0-2ade-4066-bfb3-53193e57607a
name: aws_denied
logsource:
  product: aws
  service: cloudtrail
detection:
  selection:
    errorCode|contains:
      - AccessDenied
      - UnauthorizedOperation
  condition: selection
