title: Many files deleted
id: 2d824539-f8fa-4c5f-9c64-7404b06e2ef4
description: >-
  Within ten minutes, one person deleted two hundred or more files.
level: medium
tags: [attack.impact, attack.t1485]
correlation:
  type: event_count
  rules: [file_deleted_by_a_person]
  group-by: [logwarden.account]
  timespan: 10m
  condition:
    gte: 200
examples:
  match:
    - times: 200
      event: {Workload: SharePoint, Operation: FileDeleted, UserId: ana@corp.example}
  miss:
    - times: 200
      event: {Workload: SharePoint, Operation: FileDeleted, UserId: 'user{n}@corp.example'}
---
title: File deleted by a person
id: f5931010-2fea-45cf-82c1-e20733b36290
name: file_deleted_by_a_person
logsource:
  category: cloud_change
detection:
  selection:
    - logwarden.action: [FileDeleted*, FileRecycled, FileVersionsAllDeleted, trash, delete]
    - logwarden.action: [DeleteObject, DeleteObjects]
      userIdentity.type: [IAMUser, Root]
  condition: selection
