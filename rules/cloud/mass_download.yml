title: Many files downloaded
id: 244bff22-0110-445a-a6b2-153d97482b02
description: >-
  One person downloaded a hundred files within ten minutes, or a thousand within a day.
level: medium
tags: [attack.collection, attack.exfiltration, attack.t1530]
correlation:
  type: event_count
  rules: [file_downloaded_by_a_person]
  group-by: [logwarden.account]
  timespan: 10m
  condition:
    gte: 100
slowly: {timespan: 24h, gte: 1000}
examples:
  match:
    - times: 100
      event: {Workload: SharePoint, Operation: FileDownloaded, UserId: ana@corp.example}
  miss:
    - times: 100
      event: {Workload: OneDrive, Operation: FileSyncDownloadedFull, UserId: ana@corp.example}
---
title: File downloaded by a person
id: 43df9d36-9b68-4acc-9c46-21e9e04a4f84
name: file_downloaded_by_a_person
logsource:
  category: cloud_change
detection:
  selection:
    - logwarden.action|re|i: ^(?:file.?|document.?|item.?)?download(?:ed)?(?:.?file)?$
    - logwarden.action: GetObject
      userIdentity.type: [IAMUser, Root]
  condition: selection
