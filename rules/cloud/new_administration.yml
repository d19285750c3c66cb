title: Administration that is new for the account
id: 9daa2978-4d19-494d-a0eb-d16350598c1f
description: >-
  An account made a sensitive change of a kind that it had not made before. Such changes are routine
  for whoever usually makes them.
level: medium
tags: [attack.persistence, attack.t1098]
correlation:
  type: temporal
  rules: [sensitive_change, new_action]
  group-by: [logwarden.account, logwarden.action]
  timespan: 1s
examples:
  match:
    - &usual {eventTime: '2026-03-02T10:00:00Z', eventSource: iam.amazonaws.com, eventName: CreateUser, userIdentity.userName: ops}
    - {<<: *usual, eventTime: '2026-03-05T10:00:00Z', userIdentity.userName: ana}
  miss:
    - *usual
    - {<<: *usual, eventTime: '2026-03-05T10:00:00Z'}
    - {<<: *usual, eventTime: '2026-03-05T10:00:00Z', eventName: ListUsers, userIdentity.userName: ana}
---
title: Action that is new for the account
id: 560bbbb7-2603-4186-bc6c-9d93d37122b2
name: new_action
logsource:
  category: cloud_change
detection:
  selection:
    logwarden.signals: new_action
  condition: selection
---
title: Sensitive but routine change
id: 3cb4ea01-4797-459b-9154-daf780c99082
name: sensitive_change
logsource:
  category: cloud_change
detection:
  verb:
    logwarden.action|re|i: add|create|new-|put|attach|assign|grant|set-|update|write|generate|reset|invite
  object:
    logwarden.action|re|i:
      - ^(?:add|create).?user$|user\.lifecycle\.create|invite.?(?:member|external)|add_(?:member|outside_collab)
      - role|privilege|(?:user|group|bucket|key|access).?policy|user.?to.?group|owner|permission
      - access.?key|api.?(?:token|key)|access_token|login.?profile|credential|certificates and secrets|public.?key|deploy.?key
      - reset.user.password|reset_password|scratch_codes|service.?principal$|^add application|oauth|hook\.|runner
      - transport.?rule|connector|compliance.?search|named.?location|^zone\.|security.?(?:group.?ingress|rules)|trail$
  named:
    logwarden.action:
      - '* pods/exec'
      - '* pods/ephemeralcontainers'
      - Consent to application
      - SendCommand
      - SendSSHPublicKey
      - StartSession
      - Microsoft.Compute/virtualMachines/runCommand*
      - PutFoundationModelEntitlement
      - UpdateFunctionCode*
      - SearchExported
      - CHANGE_PASSWORD
  # Sharing a file or a calendar, and assuming a role, are everyone's daily work.
  filter:
    - event.provider: [SharePoint, OneDrive, MicrosoftTeams, drive, calendar, token]
    - logwarden.action|re|i: ^(?:get|list|describe|assume|watch)|folder.?permission|grant to user|oauth2\.(?:as\.)?(?:token|authorize)
  condition: ((verb and object) or named) and not filter
