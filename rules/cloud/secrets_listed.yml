title: Secrets read in bulk or out of a pod
id: 2fd4882e-d165-4936-9ba7-86eaec2a8311
description: >-
  One request asked for every secret that fits a filter or for those of a whole cluster, or read a
  pod's own tokens.
level: medium
tags: [attack.credential-access, attack.t1555.006, attack.t1552.007]
logsource:
  category: cloud_change
detection:
  aws:
    logwarden.action: BatchGetSecretValue
    requestParameters|contains: filters
    userIdentity.type: [IAMUser, Root]
  kubernetes:
    logwarden.action: list secrets
    objectRef.namespace|exists: false
  filter_operators:
    user.name|startswith: 'system:serviceaccount:'
  by_hand:
    user_agent.original|startswith: [kubectl, curl]
  pod_token:
    logwarden.action|endswith: pods/exec
    process.command_line|contains: /run/secrets/
  condition: aws or pod_token or (kubernetes and (by_hand or not filter_operators))
examples:
  match:
    - {verb: list, user.username: ana, objectRef.resource: secrets}
  miss:
    - {verb: list, user.username: ana, objectRef: {resource: secrets, namespace: shop}}
    - {verb: list, user.username: 'system:serviceaccount:certs:manager', objectRef.resource: secrets}
