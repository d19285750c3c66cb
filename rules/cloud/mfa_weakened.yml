title: Multi-factor authentication turned off
id: 93b42889-bc9a-45e3-8492-e8ee18cb834f
description: >-
  A second factor is no longer required of an account or of the whole organization, or a way around
  it was issued.
level: medium
tags: [attack.defense-evasion, attack.persistence, attack.t1556.006]
logsource:
  category: cloud_change
detection:
  verb:
    logwarden.action|re|i: disabl|deactivat|unenrol|turn.?off|reset_all|suspend|bypass
  object:
    logwarden.action|re|i: mfa|2fa|2sv|(?:two|multi).?(?:factor|step)|strong.?auth
  entra:
    ModifiedProperties.StrongAuthenticationRequirement.NewValue: '[]'
    ModifiedProperties.StrongAuthenticationRequirement.OldValue|contains: State
  google:
    logwarden.action: [ENFORCE_STRONG_AUTHENTICATION, ALLOW_STRONG_AUTHENTICATION]
    parameters.new_value: false
  duo:
    event.dataset: duo.admin
    logwarden.action: bypass_create
  # People replace one factor whenever they change phones.
  filter:
    logwarden.action: user.mfa.factor.deactivate
  condition: (verb and object and not filter) or entra or google or duo
examples:
  match:
    - {eventSource: iam.amazonaws.com, eventName: DeactivateMFADevice}
    - {Workload: AzureActiveDirectory, Operation: Disable Strong Authentication.}
    - {eventType: user.mfa.factor.reset_all, actor.alternateId: ana@corp.example}
    - {actor: ana, org: corp, action: org.disable_two_factor_requirement}
    - {id.applicationName: admin, events: {name: ENFORCE_STRONG_AUTHENTICATION, parameters.NEW_VALUE: 'false'}}
  miss:
    - {eventSource: iam.amazonaws.com, eventName: EnableMFADevice}
    - {id.applicationName: admin, events: {name: ENFORCE_STRONG_AUTHENTICATION, parameters.NEW_VALUE: 'true'}}
