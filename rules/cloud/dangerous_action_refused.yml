title: Dangerous action refused
id: 8779359f-58c1-4bab-8805-65d8be613854
description: >-
  An identity without the right tried to stop logging, to leave the organization, to make
  credentials, or to start the costly machines that miners want. Its key may be stolen.
level: medium
tags: [attack.defense-evasion, attack.t1078.004]
logsource:
  category: cloud_audit
detection:
  denied:
    event.reason|re|i: denied|unauthori[sz]ed|forbidden
  action:
    - logwarden.action: [StopLogging, DeleteTrail, DeleteFlowLogs, DeleteDetector, LeaveOrganization, CreateUser, CreateLoginProfile, GetPasswordData]
    - logwarden.action: RunInstances
      requestParameters.instanceType|re: ^(?:p|g|inf|trn|dl)\d|\.(?:\d\dxlarge|metal)
  condition: denied and action
examples:
  match:
    - {eventSource: cloudtrail.amazonaws.com, eventName: StopLogging, errorCode: AccessDenied}
  miss:
    - {eventSource: s3.amazonaws.com, eventName: ListBuckets, errorCode: AccessDenied}
