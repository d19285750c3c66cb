title: Secrets read one after another
id: 8ea5d051-b801-4e69-9577-021115b2c60e
description: >-
  Within five minutes, one identity asked for ten or more different secrets, passwords or start-up
  scripts. A program reads the same few.
level: medium
tags: [attack.credential-access, attack.t1555.006]
correlation:
  type: value_count
  rules: [secret_asked_for]
  group-by: [logwarden.account]
  timespan: 5m
  condition:
    field: logwarden.object
    gte: 10
examples:
  match:
    - times: 10
      event: {eventSource: secretsmanager.amazonaws.com, eventName: GetSecretValue, userIdentity.userName: ci, requestParameters.secretId: 'db{n}'}
  miss:
    - times: 30
      event: {eventSource: secretsmanager.amazonaws.com, eventName: GetSecretValue, userIdentity.userName: ci, requestParameters.secretId: db}
---
title: Secret asked for
id: e35398bc-0880-4b7e-a00e-c20e38283795
name: secret_asked_for
logsource:
  category: cloud_audit
detection:
  selection:
    - logwarden.action: [GetSecretValue, BatchGetSecretValue, GetPasswordData, SecretGet, get secrets, '*/listKeys/action']
    - logwarden.action|startswith: GetParameter
      requestParameters.withDecryption: true
    - logwarden.action: DescribeInstanceAttribute
      requestParameters.attribute: userData
  filter:
    logwarden.by_platform: true
  condition: selection and not filter
