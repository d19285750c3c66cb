title: Login to an account that is under attack
id: 0cd79431-8668-49f2-9a76-601881dfec38
description: >-
  An account logged in from a new network soon after its password was guessed at from many
  addresses, or its second factor was refused again and again. Treat it as taken until its owner
  says otherwise.
level: high
standalone: true
name: login_under_attack
tags: [attack.initial-access, attack.t1078, attack.t1621]
correlation:
  type: temporal_ordered
  rules: [account_under_attack, first_login_from_a_network]
  group-by: [logwarden.account]
  timespan: 30m
examples:
  match:
    - times: 5
      event: {eventType: user.mfa.okta_verify.deny_push, actor.alternateId: ana@corp.example}
    - {eventType: user.session.start, actor.alternateId: ana@corp.example, client.ipAddress: 203.0.113.9}
  miss:
    - times: 5
      event: {eventType: user.mfa.okta_verify.deny_push, actor.alternateId: ana@corp.example}
    - {eventType: user.session.start, actor.alternateId: bo@corp.example, client.ipAddress: 203.0.113.9}
---
title: Account under attack
id: d76c87b0-c2b7-4a9e-aee8-ead38a0fad67
name: account_under_attack
correlation:
  type: event_count
  rules: [guessed_from_many_addresses, mfa_fatigue, push_flood]
  group-by: [logwarden.account]
  timespan: 1s
  condition:
    gte: 1
---
title: Failed logins to one account, even root, from many addresses
id: 8d61c3f0-a7b9-4e25-9c48-0b5e2f7d13a6
name: guessed_from_many_addresses
correlation:
  type: value_count
  rules: [failed_login]
  group-by: [logwarden.account]
  timespan: 1h
  condition:
    field: source.ip
    gte: 8
slowly: {timespan: 24h, gte: 20}
---
title: First login of an account from a network, other than with a key
id: 04dfa04b-bcd3-481e-94f3-22852b14b84f
name: first_login_from_a_network
logsource:
  category: login
detection:
  selection:
    logwarden.first: new_network
  filter_key:
    system.auth.ssh.method: [publickey, gssapi*, hostbased]
  condition: selection and not filter_key
