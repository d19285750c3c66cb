title: Impossible travel
id: 34166106-4f15-4375-bd22-264fe992fc1f
description: >-
  An account logged in from two places that no flight connects in the time between, and one of the
  two networks is new for it and rare here.
level: medium
standalone: true
name: impossible_travel
tags: [attack.initial-access, attack.t1078]
statistic: speed
correlation:
  type: value_count
  rules: [located_login, personal_first_login]
  group-by: [logwarden.account]
  timespan: 12h
  condition:
    field: logwarden.place
    gte: 1000
examples:
  match:
    - &oslo
      '@timestamp': '2026-03-02T10:00:00Z'
      event: {category: authentication, outcome: success}
      user.name: ana
      source: {ip: 198.51.100.7, geo: {country_iso_code: 'NO', location: {lat: 59.9, lon: 10.7}}}
    - &singapore
      <<: *oslo
      '@timestamp': '2026-03-02T11:00:00Z'
      source: {ip: 203.0.113.9, geo: {country_iso_code: SG, location: {lat: 1.3, lon: 103.8}}}
  miss:
    - *oslo
    - {<<: *singapore, '@timestamp': '2026-03-02T21:00:00Z'}
---
title: Login from a known place
id: 5b0f3c8e-6f0b-4f0e-9d0a-3a7c1e52b6d4
name: located_login
logsource:
  category: login
detection:
  selection:
    logwarden.login: success
    logwarden.place|exists: true
  condition: selection
---
title: First login from a network that few colleagues use, by an account that is one person's
id: c4e1a7d2-83b5-4c6f-a1e9-07d5f2b9c368
name: personal_first_login
logsource:
  category: login
detection:
  selection:
    logwarden.first: rare_network
  filter:
    logwarden.account: [root, admin, administrator, ubuntu, ec2-user, git]
  condition: selection and not filter
