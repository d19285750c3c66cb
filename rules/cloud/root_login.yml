title: AWS root account logged in
id: 16439996-8055-41fe-9dc2-17c51dcb895a
description: >-
  The root account, which no policy can limit, logged in to the console.
level: high
tags: [attack.initial-access, attack.t1078.004]
logsource:
  product: aws
  service: cloudtrail
detection:
  selection:
    eventName: ConsoleLogin
    userIdentity.type: Root
    event.outcome: success
  condition: selection
examples:
  match:
    - eventSource: signin.amazonaws.com
      eventName: ConsoleLogin
      sourceIPAddress: 203.0.113.9
      userIdentity:
        type: Root
  miss:
    - eventSource: signin.amazonaws.com
      eventName: ConsoleLogin
      sourceIPAddress: 203.0.113.9
      userIdentity:
        type: IAMUser
        userName: ci
