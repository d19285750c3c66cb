title: Data handed to another account
id: 79af9c66-7f1d-4314-9bcd-ae7b9f7ddf4e
description: >-
  A disk, an image, a database, a bucket or a repository was shared with another account, exported
  whole, or moved to a new owner.
level: medium
tags: [attack.exfiltration, attack.t1537]
logsource:
  category: cloud_change
detection:
  snapshot:
    - requestParameters.createVolumePermission.add.items.userId|exists: true
    - requestParameters.launchPermission.add.items.userId|exists: true
    - requestParameters.valuesToAdd|re: ^\d{12}$
  bucket:
    logwarden.action: PutBucketPolicy
    requestParameters.bucketPolicy.Statement.Principal.AWS|re: '^\d{12}$|:root$'
  own_account:
    requestParameters.bucketPolicy.Statement.Principal.AWS|fieldref|contains: cloud.account.id
  named:
    logwarden.action:
      - CreateInstanceExportTask
      - TransferDomainToAnotherAwsAccount
      - DisableDomainTransferLock
      - Microsoft.Compute/*/beginGetAccess/action
      - repo.transfer_outgoing
      - repo.transfer_start
      - org.transfer_outgoing
      - CUSTOMER_TAKEOUT_CREATED
      - New-MailboxExportRequest
  condition: snapshot or (bucket and not own_account) or named
examples:
  match:
    - {eventSource: rds.amazonaws.com, eventName: ModifyDBSnapshotAttribute, requestParameters.valuesToAdd: ['111122223333']}
    - {operationName: Microsoft.Compute/disks/beginGetAccess/action, resourceId: /a}
  miss:
    - eventSource: s3.amazonaws.com
      eventName: PutBucketPolicy
      recipientAccountId: '111122223333'
      requestParameters.bucketPolicy.Statement.Principal.AWS: arn:aws:iam::111122223333:root
