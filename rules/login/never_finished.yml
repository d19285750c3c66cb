title: Logins that never get past the password
id: ab58f2c3-61d9-4e74-93a0-7e4b1c6d08f5
description: >-
  Within ten minutes, thirty logins from one address stopped at a second factor or a policy, and none
  of those accounts got in. Someone may be trying stolen passwords.
level: medium
tags: [attack.credential-access, attack.t1110.004]
correlation:
  type: event_count
  rules: [interrupted_login]
  group-by: [source.ip]
  timespan: 10m
  condition:
    field: logwarden.account
    gte: 30
cancelled_by: successful_login
examples:
  match:
    - times: 30
      event: {status.errorCode: 50074, userPrincipalName: 'user{n}@corp.example', ipAddress: 203.0.113.9}
  miss:
    - times: 30
      event: {status.errorCode: 50074, userPrincipalName: 'user{n}@corp.example', ipAddress: '203.0.113.{n}'}
