title: Attack tool used on a cloud service
id: e6bc5464-e142-4c7d-a2d1-4b160b6b362d
description: >-
  The client named itself as a tool that maps a tenant, tries stolen keys or sprays passwords, and
  the service let it in.
level: high
tags: [attack.discovery, attack.t1526, attack.t1078.004]
logsource:
  category: cloud_audit
detection:
  selection:
    user_agent.original|re|i: azurehound|aadinternals|roadtools|roadtx|graphrunner|msolspray|o365spray|teamfiltration|^fasthttp|trufflehog|\bpacu\b|cloudfox|kube-?hunter|peirates|kubeletctl
  filter:
    event.outcome: failure
  condition: selection and not filter
examples:
  match:
    - {Workload: AzureActiveDirectory, Operation: UserLoggedIn, UserId: ana@corp.example, ExtendedProperties.UserAgent: azurehound/v2}
  miss:
    - {Workload: AzureActiveDirectory, Operation: UserLoggedIn, UserId: ana@corp.example, ExtendedProperties.UserAgent: Mozilla/5.0}
