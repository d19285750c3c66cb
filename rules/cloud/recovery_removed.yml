title: Backups or encryption keys destroyed
id: eacfd06f-6280-49d0-9738-e3e91c730c1c
description: >-
  Something that recovery depends on was deleted, or logs were set to expire within days.
level: medium
tags: [attack.impact, attack.t1490]
logsource:
  category: cloud_change
detection:
  named:
    logwarden.action:
      - ScheduleKeyDeletion
      - DisableKey
      - DeleteBackupVault*
      - DeleteBackupPlan
      - DeleteDB*AutomatedBackup
      - DeleteBucketReplication
      - Microsoft.KeyVault/*/purge/action
      - Microsoft.KeyVault/vaults/delete
      - Microsoft.RecoveryServices/*/delete
      - Microsoft.Compute/restorePointCollections/delete
      - Microsoft.Storage/*/immutabilityPolicies/delete
  versions:
    - requestParameters.VersioningConfiguration.Status: Suspended
    - properties.requestbody|re: '"isVersioningEnabled"\s*:\s*false|[dD]eleteRetentionPolicy"\s*:\s*\{\s*"enabled"\s*:\s*false'
  database:
    logwarden.action: [DeleteDBInstance, DeleteDBCluster]
    requestParameters.skipFinalSnapshot: true
  logs_expire:
    logwarden.action|startswith: PutBucketLifecycle
    requestParameters.bucketName|contains: [trail, log, audit]
    requestParameters.LifecycleConfiguration.Rule.Expiration.Days|lte: 3
  # Only whoever supplied the key can read the objects again.
  ransom:
    logwarden.action: CopyObject
    requestParameters.x-amz-server-side-encryption-customer-algorithm|exists: true
  ransom_note:
    logwarden.action: PutObject
    requestParameters.key|re|i: (?:ransom|how.?to.?(?:decrypt|recover|restore)|(?:decrypt|recover|restore).?(?:your.?)?(?:files|instructions))[^/]*\.(?:txt|html?)$
  condition: named or versions or database or ransom_note or logs_expire or ransom
examples:
  match:
    - {eventSource: kms.amazonaws.com, eventName: ScheduleKeyDeletion}
    - {eventSource: s3.amazonaws.com, eventName: PutBucketVersioning, requestParameters.VersioningConfiguration.Status: Suspended}
  miss:
    - {eventSource: s3.amazonaws.com, eventName: PutBucketVersioning, requestParameters.VersioningConfiguration.Status: Enabled}
