title: Pod that can take over its node
id: d5dfddfc-85ce-4512-89f1-c126184e4d65
description: >-
  A pod was created that is privileged, shares its node's processes or network, or mounts the node's
  system folders.
level: medium
tags: [attack.privilege-escalation, attack.t1611, attack.t1610]
logsource:
  category: cloud_change
  product: kubernetes
detection:
  selection:
    verb: create
  escapes:
    - pod.containers.securityContext.privileged: true
    - pod.initContainers.securityContext.privileged: true
    - pod.containers.securityContext.capabilities.add: [ALL, SYS_ADMIN, SYS_MODULE, SYS_PTRACE, DAC_READ_SEARCH]
    - pod.hostPID: true
    - pod.hostIPC: true
    - pod.hostNetwork: true
    - pod.volumes.hostPath.path|re: ^/(?:$|(?:etc|root|proc|home|var/lib/kubelet)/?$|etc/kubernetes)|\.sock$
  condition: selection and escapes
examples:
  match:
    - {verb: create, user.username: ana, objectRef.resource: pods, requestObject.spec.containers: [{securityContext.privileged: true}]}
    - {verb: create, user.username: ana, objectRef.resource: deployments, requestObject.spec.template.spec.volumes: [{hostPath.path: /}]}
  miss:
    - {verb: create, user.username: ana, objectRef.resource: pods, requestObject.spec.containers: [{securityContext.privileged: false}]}
    - {verb: create, user.username: 'system:serviceaccount:kube-system:daemon-set-controller', requestObject.spec.hostPID: true}
