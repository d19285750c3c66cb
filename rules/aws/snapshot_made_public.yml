title: AWS snapshot made public
id: da6ef8c1-b1b7-43bf-be71-10022bed13dd
description: >-
  A disk or database snapshot was shared with every AWS account.
level: high
tags: [attack.exfiltration, attack.t1537]
logsource:
  product: aws
  service: cloudtrail
detection:
  disk:
    eventName: ModifySnapshotAttribute
    requestParameters.createVolumePermission.add.items.group: all
  database:
    eventName: ModifyDB*SnapshotAttribute
    requestParameters.valuesToAdd: all
  condition: disk or database
examples:
  match:
    - eventSource: ec2.amazonaws.com
      eventName: ModifySnapshotAttribute
      sourceIPAddress: 203.0.113.9
      userIdentity:
        type: IAMUser
        userName: ci
      requestParameters:
        createVolumePermission:
          add:
            items:
              - group: all
  miss:
    - eventSource: ec2.amazonaws.com
      eventName: ModifySnapshotAttribute
      sourceIPAddress: 203.0.113.9
      userIdentity:
        type: IAMUser
        userName: ci
      requestParameters:
        createVolumePermission:
          remove:
            items:
              - group: all
