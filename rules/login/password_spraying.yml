title: Password spraying
id: 46ce6e7d-b370-431b-911a-4510de43e806
description: >-
  One address failed to log in to six accounts within an hour, or to twelve within a day.
level: medium
standalone: true
name: password_spraying
tags: [attack.credential-access, attack.t1110.003]
correlation:
  type: value_count
  rules: [failed_login]
  group-by: [source.ip]
  timespan: 1h
  condition:
    field: logwarden.account
    gte: 6
slowly: {timespan: 24h, gte: 12}
spares_shared_addresses: true
cancelled_by: successful_login
replaces:
  - {id: 46ce6e7d-b370-431b-911a-4510de43e806, title: SSH password spraying, log_source: 'service:sshd'}
  - {id: 9aae1c1c-b55d-4b06-aa02-2703efe2d24a, title: Windows password spraying, log_source: 'product:windows'}
examples:
  match:
    - times: 6
      event: {event: {category: authentication, outcome: failure}, source.ip: 203.0.113.9, user.name: 'user{n}'}
  miss:
    - times: 12
      event: {event: {category: authentication, outcome: failure}, source.ip: 203.0.113.9, user.name: ana}
