title: Administrator rights granted
id: 32028fa9-e45c-4b27-8710-1b13b102c124
description: >-
  An account, a group or a role was given control of a whole service.
level: medium
tags: [attack.privilege-escalation, attack.persistence, attack.t1098.003]
logsource:
  category: cloud_change
detection:
  aws_policy:
    logwarden.action: Attach*Policy
    requestParameters.policyArn|endswith: [/AdministratorAccess, /IAMFullAccess]
  aws_inline:
    logwarden.action: [Put*Policy, CreatePolicyVersion]
    requestParameters.policyDocument|re: '"Allow"[^}]*"Action"\s*:\s*\[?\s*"(?:iam:)?\*"'
  entra:
    logwarden.action: [Add member to role, Add eligible member to role]
    ModifiedProperties.Role_DisplayName.NewValue|re|i: (?:Global|Company|Privileged \w+|Security|Application|Exchange|SharePoint|User|Authentication|Identity|Access) Administrator|Partner Tier
  azure:
    logwarden.action: [Microsoft.Authorization/elevateAccess/action, User has elevated their access*]
  azure_owner:
    logwarden.action: Microsoft.Authorization/roleAssignments/write
    # The built-in roles Owner and User Access Administrator.
    properties.requestbody|contains: [8e3af657-a8ff-443c-a75c-2fe8c4bcb635, 18d7d88d-d35e-4fb5-a5c3-7773c20a72d9]
  exchange:
    logwarden.action: Add-RoleGroupMember
    Parameters.Identity|contains: Organization Management
  google:
    - logwarden.action: GRANT_ADMIN_PRIVILEGE
    - parameters.role_name: _SEED_ADMIN_ROLE
      logwarden.action: ASSIGN_ROLE
  okta:
    logwarden.action: [user.account.privilege.grant, group.privilege.grant]
    debugContext.debugData.privilegeGranted|contains: [Super, Organization administrator]
  github:
    - logwarden.action: [business.add_admin, user.promote]
    - logwarden.action: [org.add_member, org.update_member]
      permission: admin
  kubernetes:
    logwarden.action: create clusterrolebindings
    requestObject.roleRef.name: [cluster-admin, admin]
  kubernetes_role:
    logwarden.action: [create clusterroles, update clusterroles]
    requestObject.rules.verbs: ['\*', escalate, impersonate, bind]
  kubernetes_exec:
    logwarden.action: [create clusterroles, update clusterroles]
    requestObject.rules.resources: [pods/exec, nodes/proxy, 'nodes/\*']
  condition: 1 of aws_* or entra or 1 of azure* or exchange or google or okta or github or 1 of kubernetes*
replaces:
  - {id: 32028fa9-e45c-4b27-8710-1b13b102c124, title: AWS administrator rights granted, log_source: 'product:aws'}
examples:
  match:
    - {eventSource: iam.amazonaws.com, eventName: AttachUserPolicy, requestParameters.policyArn: 'arn:aws:iam::aws:policy/AdministratorAccess'}
    - {Workload: AzureActiveDirectory, Operation: Add member to role., ModifiedProperties.Role_DisplayName.NewValue: Global Administrator}
    - {id.applicationName: admin, events.name: GRANT_ADMIN_PRIVILEGE}
    - {verb: create, user.username: ana, objectRef.resource: clusterrolebindings, requestObject.roleRef.name: cluster-admin}
  miss:
    - {eventSource: iam.amazonaws.com, eventName: AttachUserPolicy, requestParameters.policyArn: 'arn:aws:iam::aws:policy/ReadOnlyAccess'}
    - {Workload: AzureActiveDirectory, Operation: Add member to role., ModifiedProperties.Role_DisplayName.NewValue: Reports Reader}
    - {verb: create, user.username: ana, objectRef.resource: clusterroles, requestObject.rules.verbs: get}
