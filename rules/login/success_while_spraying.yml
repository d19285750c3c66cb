title: Login during password spraying
id: 49430984-bb19-4316-ba4d-37719ff20361
description: >-
  An address that failed on many accounts got in to one that it had not used before. Treat that
  account as taken until its owner says otherwise.
level: high
standalone: true
name: login_while_spraying
tags: [attack.initial-access, attack.t1078, attack.t1110.003]
correlation:
  type: temporal
  rules: [password_spraying, first_login_from_an_address]
  group-by: [source.ip]
  timespan: 30m
examples:
  match:
    - {event: {category: authentication, outcome: success}, source.ip: 203.0.113.9, user.name: ana}
    - times: 6
      event: {event: {category: authentication, outcome: failure}, source.ip: 203.0.113.9, user.name: 'user{n}'}
  miss:
    - {event: {category: authentication, outcome: success}, source.ip: 198.51.100.7, user.name: ana}
    - times: 6
      event: {event: {category: authentication, outcome: failure}, source.ip: 203.0.113.9, user.name: 'user{n}'}
