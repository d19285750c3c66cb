title: Credentials made for another identity
id: 86d05092-274e-4c9e-b851-5bb2787e164d
description: >-
  An identity made a key, a password or a token that opens another, or one that outlasts its own.
level: medium
tags: [attack.persistence, attack.t1098.001]
logsource:
  category: cloud_change
detection:
  aws:
    logwarden.action: [CreateAccessKey, CreateLoginProfile, UpdateLoginProfile, CreateServiceSpecificCredential]
    requestParameters.userName|exists: true
  for_itself:
    requestParameters.userName|fieldref: user.name
  other_federation_token:
    logwarden.action: GetFederationToken
    requestParameters|re: '"Action"\s*:\s*\[?\s*"\*"|/AdministratorAccess'
  # A key on the service principal, unlike one on the application, does not show in the portal.
  other_named:
    logwarden.action: [Add service principal credentials, user.session.impersonation.initiate]
  condition: (aws and not for_itself) or 1 of other_*
replaces:
  - {id: 86d05092-274e-4c9e-b851-5bb2787e164d, title: AWS credentials made for another user, log_source: 'product:aws'}
examples:
  match:
    - {eventSource: iam.amazonaws.com, eventName: CreateAccessKey, userIdentity.userName: ci, requestParameters.userName: admin}
    - {Workload: AzureActiveDirectory, Operation: Add service principal credentials.}
  miss:
    - {eventSource: iam.amazonaws.com, eventName: CreateAccessKey, userIdentity.userName: ci, requestParameters.userName: ci}
