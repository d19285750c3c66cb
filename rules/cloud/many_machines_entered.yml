title: Commands or keys sent to several machines
id: a48c1aa0-5b36-4da0-ac32-75ace2c3295f
description: >-
  Within two minutes, one person opened sessions on, or sent commands or keys to, three or more
  machines through the cloud's controls.
level: medium
tags: [attack.lateral-movement, attack.execution, attack.t1021.008]
correlation:
  type: value_count
  rules: [session_through_the_cloud]
  group-by: [logwarden.account]
  timespan: 2m
  condition:
    field: logwarden.object
    gte: 3
examples:
  match:
    - times: 3
      event: {eventSource: ssm.amazonaws.com, eventName: StartSession, userIdentity.userName: ci, requestParameters.target: 'i-{n}'}
  miss:
    - times: 5
      event: {eventSource: ssm.amazonaws.com, eventName: StartSession, userIdentity.userName: ci, requestParameters.target: i-1}
---
title: Session or command through the cloud's controls
id: 045cbc5e-9660-46f2-8809-83a3c8992bc6
name: session_through_the_cloud
logsource:
  category: cloud_change
detection:
  selection:
    logwarden.action: [StartSession, SendCommand, SendSSHPublicKey, Microsoft.Compute/virtualMachines/runCommand*]
  condition: selection
