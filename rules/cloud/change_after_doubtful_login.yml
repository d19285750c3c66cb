title: Administration after a doubtful login
id: 2bb297fe-d70f-4fb0-ab35-ac730f0692de
description: >-
  Within four hours of a login that was guessed, flagged or from a new country, the account made a
  sensitive change or set up a way back in.
level: high
tags: [attack.persistence, attack.t1098, attack.t1078.004]
correlation:
  type: temporal_ordered
  rules: [doubtful_login, change_or_way_back_in]
  group-by: [logwarden.account]
  timespan: 4h
examples:
  match:
    - times: 10
      event: &guess {eventType: user.session.start, actor.alternateId: ana@corp.example, client.ipAddress: 203.0.113.9, outcome.result: FAILURE, published: '2026-03-02T10:00:00Z'}
    - &login {<<: *guess, outcome.result: SUCCESS, published: '2026-03-02T10:01:00Z'}
    - &change {eventSource: iam.amazonaws.com, eventName: CreateUser, userIdentity.userName: Ana, eventTime: '2026-03-02T11:00:00Z'}
  miss:
    - *login
    - *change
---
title: Doubtful login
id: ba912870-c5a3-4855-9146-cd622c1bc970
name: doubtful_login
correlation:
  type: event_count
  rules: [login_after_guessing, login_while_spraying, login_under_attack, impossible_travel, login_from_a_new_country, flagged_by_the_service]
  group-by: [logwarden.account]
  timespan: 1s
  condition:
    gte: 1
---
title: Administration, or a second factor, device or inbox rule added
id: 65e557c4-fb63-4c25-baf7-6678b9b34c56
name: change_or_way_back_in
logsource:
  category: cloud_change
detection:
  selection:
    logwarden.action:
      - User registered security info
      - Register device
      - Consent to application
      - New-InboxRule
      - user.mfa.factor.activate
      - 2sv_enroll
      - recovery_*_edit
      - EnableMFADevice
  administration:
    logwarden.change: administration
  condition: selection or administration
