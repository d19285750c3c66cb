title: Mail forwarded to another address
id: bae5e5a5-b5ef-4ea3-8ec8-5277cc5f9ff5
description: >-
  A mailbox, one of its rules or a rule for the whole organization now sends copies of mail
  elsewhere. This outlasts a change of password.
level: medium
tags: [attack.collection, attack.exfiltration, attack.t1114.003]
logsource:
  category: cloud_change
detection:
  exchange:
    - Parameters.ForwardingSmtpAddress|exists: true
    - Parameters.ForwardingAddress|exists: true
    - Parameters.ForwardTo|exists: true
    - Parameters.ForwardAsAttachmentTo|exists: true
    - Parameters.RedirectTo|exists: true
    - Parameters.BlindCopyTo|exists: true
    - Parameters.RedirectMessageTo|exists: true
    - Parameters.AutoForwardingMode: 'On'
    - Parameters.JournalEmailAddress|exists: true
  outlook:
    logwarden.action: UpdateInboxRules
    OperationProperties.Value|re|i: '"ActionType":"(?:Forward|Redirect)'
  google:
    logwarden.action: [email_forwarding_out_of_domain, CREATE_EMAIL_MONITOR]
  colleague:
    logwarden.stays_inside: true
  condition: (exchange and not colleague) or outlook or google
examples:
  match:
    - {Workload: Exchange, Operation: Set-Mailbox, Parameters.ForwardingSmtpAddress: 'smtp:x@mail.example'}
    - {Workload: Exchange, Operation: New-InboxRule, Parameters.RedirectTo: x@mail.example}
    - {id.applicationName: user_accounts, events.name: email_forwarding_out_of_domain}
    - {Workload: Exchange, Operation: New-InboxRule, UserId: ana@corp.example, Parameters: {ForwardTo: bo@corp.example, RedirectTo: x@evilcorp.example}}
  miss:
    - {Workload: Exchange, Operation: New-InboxRule, UserId: ana@corp.example, Parameters.ForwardTo: bo@corp.example}
    - {Workload: Exchange, Operation: Set-Mailbox, Parameters.ForwardingSmtpAddress: ''}
