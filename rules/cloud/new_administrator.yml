title: An account's first administration
id: 7a4d0c15-5e92-4b3f-8c61-d09f3e2b7a48
description: >-
  An account changed users, rights or credentials in a service for the first time. Such changes are
  routine for whoever usually makes them.
level: medium
tags: [attack.persistence, attack.t1098]
logsource:
  category: cloud_change
detection:
  selection:
    logwarden.signals: new_administrator
  condition: selection
examples:
  match:
    - - &usual {eventTime: '2026-03-02T10:00:00Z', eventSource: iam.amazonaws.com, eventName: CreateUser, userIdentity.userName: ops}
      - {<<: *usual, eventTime: '2026-03-05T10:00:00Z', userIdentity.userName: ana}
  miss:
    - *usual
    - {<<: *usual, eventTime: '2026-03-05T10:00:00Z', eventName: CreateRole}
    - {<<: *usual, eventTime: '2026-03-05T10:00:00Z', eventName: ListUsers, userIdentity.userName: ana}
