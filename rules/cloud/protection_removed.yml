title: Security control removed
id: 4d5b8e6d-008e-4625-8d22-82cc2f33a47f
description: >-
  A policy or a control that protects accounts, mail, code or resources was removed or turned off.
level: medium
tags: [attack.defense-evasion, attack.t1562.001]
logsource:
  category: cloud_change
detection:
  verb:
    logwarden.action|re|i: delet|disabl|deactivat|destroy|remov|turn.?off
  object:
    logwarden.action|re|i:
      - conditional.?access|security.?defaults|password.?policy|ip.?allow.?list|saml|^zone\.
      - anti.?phish|malware.?filter|safe.?(?:links|attachment)|dlp.?(?:compliance|policy|rule)|dkim|protection.?alert
      - ^protected_branch|ruleset|secret.?scanning(?:_push_protection)?\.|advanced.?security\.|oauth_app_restrictions
      - authorization/locks|firewall.?polic|web.?acl$|alert.?rules|action.?groups|metric.?alerts|activity.?log.?alerts|microsoft\.security/
  named:
    logwarden.action:
      - LeaveOrganization
      - DisableEbsEncryptionByDefault
      - DisassociateFrom*Account
      - DeleteAnalyzer
      - DeleteGuardrail
      - Microsoft.Security/alertsSuppressionRules/write
      - policy.lifecycle.de*
      - delete validatingwebhookconfigurations
      - deletecollection events
  # Phishing filters let through whatever comes from these.
  mail_exempted:
    - Parameters.SetSCL: '-1'
    - Parameters.IPAllowList|exists: true
  google:
    parameters.setting_name|re|i: scanning|phishing|spoof|malware|sandbox|safety|strong password
    parameters.new_value: [false, 'off']
  azure:
    properties.requestbody|re: '"(?:supportsHttpsTrafficOnly|enablePurgeProtection|enableSoftDelete)"\s*:\s*false'
  access_policy_off:
    logwarden.action|startswith: Update
    ModifiedProperties.ConditionalAccessPolicy.NewValue|re: '"state"\s*:\s*"(?:disabled|enabledForReporting)'
  was_off_already:
    ModifiedProperties.ConditionalAccessPolicy.OldValue|re: '"state"\s*:\s*"(?:disabled|enabledForReporting)'
  audit_licence_off:
    ExtendedProperties.additionalDetails|re: 'DisabledPlans=\[[^\]]*M365_ADVANCED_AUDITING[^}]*\]\]\\*"\]\}'
  condition: (verb and object) or named or mail_exempted or google or azure or (1 of *_off and not was_off_already)
examples:
  match:
    - {eventSource: organizations.amazonaws.com, eventName: LeaveOrganization}
    - {Workload: Exchange, Operation: Remove-DlpCompliancePolicy}
    - {actor: ana, org: corp, action: protected_branch.destroy}
    - {activityDisplayName: Delete conditional access policy, loggedByService: Conditional Access}
  miss:
    - {Workload: Exchange, Operation: New-DlpCompliancePolicy}
    - {actor: ana, org: corp, action: protected_branch.create}
