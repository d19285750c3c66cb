title: Outside identity provider or account trusted
id: 27799cc6-a07c-40d2-b2c8-fc6bc46275ff
description: >-
  The service now accepts logins that another party vouches for, or lets an outside account assume
  a role or call a function.
level: medium
tags: [attack.persistence, attack.privilege-escalation, attack.t1484.002]
logsource:
  category: cloud_change
detection:
  provider:
    logwarden.action:
      - CreateSAMLProvider
      - UpdateSAMLProvider
      - CreateTrustAnchor
      - Set federation settings on domain
      - Set domain authentication
      - Add partner to company
      - Add a partner to cross-tenant access setting
      - Add-FederatedDomain
      - system.idp.lifecycle.create
      - org.update_saml_provider_settings
      - '*/federatedIdentityCredentials/write'
  role_changed:
    logwarden.action: UpdateAssumeRolePolicy
    requestParameters.policyDocument|re: '"AWS"\s*:'
  role_for_anyone:
    requestParameters.assumeRolePolicyDocument|re: '"(?:AWS|Principal)"\s*:\s*"\*"'
  function:
    logwarden.action|startswith: AddPermission2
    requestParameters.principal|re: '^\*$|\d{12}'
  kubernetes:
    logwarden.action: [create clusterrolebindings, create rolebindings]
    requestObject.subjects.name: ['system:anonymous', 'system:unauthenticated', 'system:authenticated']
  condition: provider or 1 of role_* or function or kubernetes
examples:
  match:
    - {Workload: AzureActiveDirectory, Operation: Set federation settings on domain.}
    - {eventSource: lambda.amazonaws.com, eventName: AddPermission20150331v2, requestParameters.principal: '*'}
  miss:
    - {eventSource: lambda.amazonaws.com, eventName: AddPermission20150331v2, requestParameters.principal: s3.amazonaws.com}
