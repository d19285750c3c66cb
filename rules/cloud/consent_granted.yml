title: Application given access to mail, files or the directory
id: 7482dc6b-5579-4525-9087-d23e94d8de9e
description: >-
  An application was granted broad rights, or users were allowed to grant them. Its access needs no
  password and no second factor.
level: medium
tags: [attack.credential-access, attack.persistence, attack.t1528]
logsource:
  category: cloud_change
detection:
  granted:
    logwarden.action: [Consent to application, Add delegated permission grant, Add app role assignment to service principal, authorize]
  broad:
    - ModifiedProperties.ConsentAction_Permissions.NewValue|re|i: &rights \b(?:Mail|MailboxSettings|EWS|IMAP)\.|(?:Files|Sites|Notes|Chat)\.\w+\.All|(?:Directory|RoleManagement|Application|AppRoleAssignment)\.ReadWrite|full_access_as
    - ModifiedProperties.DelegatedPermissionGrant_Scope.NewValue|re|i: *rights
    - ModifiedProperties.AppRole_Value.NewValue|re|i: *rights
    - parameters.scope|re: &google mail\.google\.com|auth/(?:gmail\.(?:readonly|modify|settings)|admin\.directory\.user$)
    - parameters.scope_value|re: *google
  # Google logs each new token of its own mail programs, and those of Apple and Microsoft.
  filter:
    parameters.app_name|re|i: ^(?:google|gmail|ios|macos|apple|android|microsoft|outlook|windows|mozilla)
  users_may_consent:
    ModifiedProperties.PermissionGrantPolicyIdsAssignedToDefaultUserRole.NewValue|contains: default-legacy
  for_the_whole_domain:
    logwarden.action: AUTHORIZE_API_CLIENT_ACCESS
  # rclone, with which stolen files are copied, receives its token on this port.
  rclone:
    ModifiedProperties.AppAddress.NewValue|contains: ':53682'
  condition: (granted and broad and not filter) or users_may_consent or for_the_whole_domain or rclone
examples:
  match:
    - Workload: AzureActiveDirectory
      Operation: Consent to application.
      ModifiedProperties.ConsentAction_Permissions.NewValue: '[] => [[Scope: offline_access Mail.Read]]'
    - {id.applicationName: token, events: {name: authorize, parameters.scope: ['https://mail.google.com/']}}
  miss:
    - Workload: AzureActiveDirectory
      Operation: Consent to application.
      ModifiedProperties.ConsentAction_Permissions.NewValue: '[] => [[Scope: openid User.Read]]'
