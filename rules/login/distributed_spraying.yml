title: Distributed password spraying
id: 4b59efaa-728e-4641-ae6c-6666a74aa6c1
description: >-
  Within half an hour, twenty addresses failed to log in to one service and never got in. This is
  how spraying looks when it is spread over proxies.
level: medium
tags: [attack.credential-access, attack.t1110.003]
correlation:
  type: value_count
  rules: [failed_login_to_a_chosen_account]
  group-by: [logwarden.target]
  timespan: 30m
  condition:
    field: source.ip
    gte: 20
cancelled_by: successful_login
examples:
  match:
    - times: 20
      event: {event: {category: authentication, outcome: failure}, source.ip: '203.0.113.{n}', user.name: 'user{n}'}
  miss:
    - times: 40
      event: {event: {category: authentication, outcome: failure}, source.ip: 203.0.113.9, user.name: 'user{n}'}
