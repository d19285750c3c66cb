title: Data made public
id: da6ef8c1-b1b7-43bf-be71-10022bed13dd
description: >-
  A disk, a database, a bucket or a repository was opened to everyone.
level: high
tags: [attack.exfiltration, attack.t1537]
logsource:
  category: cloud_change
detection:
  snapshot:
    - requestParameters.createVolumePermission.add.items.group: all
    - requestParameters.launchPermission.add.items.group: all
    - requestParameters.valuesToAdd: all
  bucket_acl:
    logwarden.action: PutBucketAcl
    requestParameters|contains: [/global/AllUsers, /global/AuthenticatedUsers, public-read]
  bucket_policy:
    logwarden.action: [PutBucketPolicy, PutResourcePolicy, SetRepositoryPolicy]
    requestParameters|re: 'Principal(?:\.AWS)?=(?:\[.)?\*|"(?:Principal|AWS)"\s*:\s*\[?\s*"\*"'
  limited:
    requestParameters|contains: [Condition, Deny]
  azure:
    properties.requestbody|re: '"(?:allowBlobPublicAccess"\s*:\s*true|publicAccess"\s*:\s*"(?:Blob|Container))'
  repository:
    logwarden.action: repo.access
    visibility: public
  condition: snapshot or bucket_acl or (bucket_policy and not limited) or azure or repository
replaces:
  - {id: da6ef8c1-b1b7-43bf-be71-10022bed13dd, title: AWS snapshot made public, log_source: 'product:aws'}
examples:
  match:
    - {eventSource: ec2.amazonaws.com, eventName: ModifySnapshotAttribute, requestParameters.createVolumePermission.add.items: [{group: all}]}
    - {eventSource: s3.amazonaws.com, eventName: PutBucketPolicy, requestParameters.bucketPolicy.Statement: [{Effect: Allow, Principal: '*'}]}
    - {actor: ana, org: corp, action: repo.access, visibility: public}
  miss:
    - {eventSource: ec2.amazonaws.com, eventName: ModifySnapshotAttribute, requestParameters.createVolumePermission.remove.items: [{group: all}]}
    - {eventSource: s3.amazonaws.com, eventName: PutBucketPolicy, requestParameters.bucketPolicy.Statement: [{Effect: Deny, Principal: '*'}]}
