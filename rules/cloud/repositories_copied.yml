title: Many repositories copied
id: 8c5464c7-383a-4673-b2fe-7d58b258d63d
description: >-
  Within an hour, one account cloned or downloaded twenty or more different repositories.
level: medium
tags: [attack.collection, attack.t1213.003]
correlation:
  type: value_count
  rules: [repository_copied]
  group-by: [logwarden.account]
  timespan: 1h
  condition:
    field: repo
    gte: 20
examples:
  match:
    - times: 20
      event: {actor: ana, action: git.clone, repo: 'corp/r{n}'}
  miss:
    - times: 20
      event: {actor: ana, action: git.clone, repo: corp/shop}
---
title: Repository copied
id: f3fe51bf-aa1a-4cac-84d5-cbfec6f5864e
name: repository_copied
logsource:
  category: cloud_change
detection:
  selection:
    logwarden.action: [git.clone, repo.download_zip]
  filter:
    user.name|endswith: '[bot]'
  condition: selection and not filter
