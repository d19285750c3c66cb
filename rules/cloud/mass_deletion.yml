title: Many accounts or resources deleted
id: 3687394c-351c-4708-a32f-468da137c947
description: >-
  Within ten minutes, one identity deleted eight or more accounts, repositories, databases, buckets
  or machines.
level: medium
tags: [attack.impact, attack.t1485, attack.t1531]
correlation:
  type: event_count
  rules: [something_big_deleted]
  group-by: [logwarden.account]
  timespan: 10m
  condition:
    gte: 8
examples:
  match:
    - times: 8
      event: {Workload: AzureActiveDirectory, Operation: Delete user., UserId: ana@corp.example}
  miss:
    - times: 20
      event: {Workload: OneDrive, Operation: FileDeleted, UserId: ana@corp.example}
---
title: Account or resource deleted
id: 900c7c7b-f4b7-4a2f-b3be-691357072c0f
name: something_big_deleted
logsource:
  category: cloud_change
detection:
  selection:
    logwarden.action|re|i:
      - ^(?:delete|remove).?(?:user|mailbox|bucket|table|db(?:instance|cluster)|file.?system|namespaces)$
      - (?:^|\W)(?:user|repo|repository|project|site|virtualMachines|storageAccounts|databases|resourceGroups)\W?(?:lifecycle\.)?(?:delete|destroy)(?:d|ed|\.initiated)?$
  condition: selection
