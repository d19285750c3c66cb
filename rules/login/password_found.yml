title: Right password found by a sprayer
id: 5e3d91b7-2c6f-48a0-b4e9-a17f0c8d6325
description: >-
  An address that failed on many accounts gave the right password for one, and was stopped only by a
  second factor or a policy. Change that password.
level: high
tags: [attack.credential-access, attack.t1110.003]
correlation:
  type: temporal
  rules: [password_spraying, interrupted_login]
  group-by: [source.ip]
  timespan: 30m
examples:
  match:
    - times: 6
      event: {status.errorCode: 50126, userPrincipalName: 'user{n}@corp.example', ipAddress: 203.0.113.9}
    - {status.errorCode: 50076, userPrincipalName: ana@corp.example, ipAddress: 203.0.113.9}
  miss:
    - times: 9
      event: {status.errorCode: 50076, userPrincipalName: 'user{n}@corp.example', ipAddress: 203.0.113.9}
---
title: Login that was stopped after the right password
id: 90b4e6d1-7f58-4c3a-8e27-d5c0a3f9b142
name: interrupted_login
logsource:
  category: login
detection:
  selection:
    logwarden.login: interrupted
  condition: selection
