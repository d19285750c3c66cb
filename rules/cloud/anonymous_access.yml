title: Kubernetes served an anonymous request
id: 3f6bed63-c738-4afe-88a4-bff39724e1bc
description: >-
  The API server gave a resource to, or changed one for, a client that had not logged in.
level: high
tags: [attack.initial-access, attack.t1190]
logsource:
  category: cloud_change
  product: kubernetes
detection:
  selection:
    user.username: 'system:anonymous'
    objectRef.resource|exists: true
  # kubeadm publishes this for joining nodes.
  filter:
    objectRef.name: cluster-info
  condition: selection and not filter
examples:
  match:
    - {verb: list, user.username: 'system:anonymous', objectRef.resource: pods, responseStatus.code: 200}
  miss:
    - {verb: list, user.username: 'system:anonymous', objectRef.resource: pods, responseStatus.code: 403}
    - {verb: get, user.username: 'system:anonymous', requestURI: /readyz, responseStatus.code: 200}
