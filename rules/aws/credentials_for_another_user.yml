title: AWS credentials made for another user
id: 86d05092-274e-4c9e-b851-5bb2787e164d
description: >-
  One identity created an access key or set a console password for another.
level: medium
tags: [attack.persistence, attack.t1098.001]
logsource:
  product: aws
  service: cloudtrail
detection:
  selection:
    eventName:
      - CreateAccessKey
      - CreateLoginProfile
      - UpdateLoginProfile
    requestParameters.userName|exists: true
    event.outcome: success
  filter:
    requestParameters.userName|fieldref: user.name
  condition: selection and not filter
examples:
  match:
    - eventSource: iam.amazonaws.com
      eventName: CreateAccessKey
      sourceIPAddress: 203.0.113.9
      userIdentity:
        type: IAMUser
        userName: ci
      requestParameters:
        userName: admin
  miss:
    - eventSource: iam.amazonaws.com
      eventName: CreateAccessKey
      sourceIPAddress: 203.0.113.9
      userIdentity:
        type: IAMUser
        userName: ci
      requestParameters:
        userName: ci
