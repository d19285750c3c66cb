title: AWS administrator rights granted
id: 32028fa9-e45c-4b27-8710-1b13b102c124
description: >-
  The AdministratorAccess policy was attached to a user, group or role.
level: medium
tags: [attack.privilege-escalation, attack.persistence, attack.t1098.003]
logsource:
  product: aws
  service: cloudtrail
detection:
  selection:
    eventName: Attach*Policy
    requestParameters.policyArn|endswith: /AdministratorAccess
    event.outcome: success
  condition: selection
examples:
  match:
    - eventSource: iam.amazonaws.com
      eventName: AttachUserPolicy
      sourceIPAddress: 203.0.113.9
      userIdentity:
        type: IAMUser
        userName: ci
      requestParameters:
        policyArn: arn:aws:iam::aws:policy/AdministratorAccess
  miss:
    - eventSource: iam.amazonaws.com
      eventName: AttachUserPolicy
      sourceIPAddress: 203.0.113.9
      userIdentity:
        type: IAMUser
        userName: ci
      requestParameters:
        policyArn: arn:aws:iam::aws:policy/ReadOnlyAccess
