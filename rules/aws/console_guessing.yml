title: AWS console password guessing
id: efed65fd-0579-4d68-93e5-7a8360a34a7e
description: >-
  One address failed to log in to the console eight or more times within ten minutes.
level: medium
tags: [attack.credential-access, attack.t1110.001]
correlation:
  type: event_count
  rules: [aws_failed_login]
  group-by: [source.ip]
  timespan: 10m
  condition:
    gte: 8
examples:
  match:
    - times: 8
      event:
        eventSource: signin.amazonaws.com
        eventName: ConsoleLogin
        sourceIPAddress: 203.0.113.9
        userIdentity:
          type: IAMUser
          userName: ci
        errorMessage: Failed authentication
  miss:
    - times: 9
      event:
        eventSource: signin.amazonaws.com
        eventName: ConsoleLogin
        sourceIPAddress: 203.0.113.9
        userIdentity:
          type: IAMUser
          userName: ci
---
title: Failed AWS console login
id: c1ca7553-4a57-4fea-94be-2add736dd316
name: aws_failed_login
logsource:
  product: aws
  service: cloudtrail
detection:
  selection:
    eventName: ConsoleLogin
    event.outcome: failure
  condition: selection
