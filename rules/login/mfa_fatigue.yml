title: Second factor refused again and again
id: 4d669adb-4b74-499a-b9f0-bb4af2d03798
description: >-
  Within an hour, five requests for an account's second factor were refused or went unanswered.
  Whoever makes them has the password, and may be waiting for its owner to give in.
level: high
standalone: true
name: mfa_fatigue
tags: [attack.credential-access, attack.t1621]
correlation:
  type: event_count
  rules: [refused_second_factor]
  group-by: [logwarden.account]
  timespan: 1h
  condition:
    gte: 5
examples:
  match:
    - times: 5
      event: {eventType: user.mfa.okta_verify.deny_push, actor.alternateId: ana@corp.example}
  miss:
    - times: 9
      event: {eventType: user.session.start, actor.alternateId: ana@corp.example, outcome.result: FAILURE}
---
title: Second factor refused
id: 0c9fab5c-49b2-4b3e-840f-ff6df957b2dc
name: refused_second_factor
logsource:
  category: login
detection:
  selection:
    logwarden.login: failure
  factor_in_words:
    - event.action|re|i: &factor mfa|2fa|2sv|push|(?:two|second|multi).?(?:factor|step)|login_(?:challenge|verification)
    - event.reason|re|i: *factor
  factor_entra:
    - resultType: 500121
    - ErrorNumber: 500121
  factor_duo:
    event.dataset|contains: duo
  # These only say that a second factor is asked for next.
  filter:
    event.reason|re|i: required|requires|must (?:use|enrol)|enrol
  # A mistyped code troubles nobody else. Many of them count as guessing.
  code:
    - debugContext.debugData.factor|re|i: token|otp|sms|email|call|password
    - event.action|re|i: otp|passcode|sms
    - event.reason|re|i: \b(?:code|otp|totp)\b|passcode
  condition: selection and 1 of factor_* and (factor_entra or not filter) and not code
