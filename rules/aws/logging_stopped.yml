title: AWS logging or threat detection stopped
id: ed5c4cab-555f-471f-bdcc-6115c8f7b5e2
description: >-
  A trail, a flow log, the configuration recorder or GuardDuty was stopped or deleted.
level: high
tags: [attack.defense-evasion, attack.t1562.008]
logsource:
  product: aws
  service: cloudtrail
detection:
  selection:
    eventName:
      - StopLogging
      - DeleteTrail
      - DeleteFlowLogs
      - DeleteDetector
      - StopConfigurationRecorder
    event.outcome: success
  condition: selection
examples:
  match:
    - eventSource: cloudtrail.amazonaws.com
      eventName: StopLogging
      sourceIPAddress: 203.0.113.9
      userIdentity:
        type: IAMUser
        userName: ci
  miss:
    - eventSource: cloudtrail.amazonaws.com
      eventName: StartLogging
      sourceIPAddress: 203.0.113.9
      userIdentity:
        type: IAMUser
        userName: ci
