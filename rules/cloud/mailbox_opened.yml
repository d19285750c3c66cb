title: Mailbox opened to another account or an old protocol
id: e90f25bf-623f-4974-a794-0e5fed8a39fb
description: >-
  An account was given the right to read or send as another's mailbox, or POP or IMAP was turned on
  for one, which lets a program copy it whole.
level: medium
tags: [attack.persistence, attack.collection, attack.t1098.002]
logsource:
  category: cloud_change
detection:
  delegated:
    logwarden.action: [Add-MailboxPermission, Add-RecipientPermission]
    Parameters.AccessRights|contains: [FullAccess, SendAs, ChangePermission]
  inbox_for_all:
    logwarden.action: [Add-MailboxFolderPermission, Set-MailboxFolderPermission]
    Parameters.User: [Default, Anonymous]
    Parameters.Identity|endswith: [':\Inbox', ':\']
  impersonation:
    - Parameters.Role: ApplicationImpersonation
    - Parameters.Roles|contains: ApplicationImpersonation
  protocol:
    - Parameters.PopEnabled: true
    - Parameters.ImapEnabled: true
  filter:
    Parameters.AccessRights: None
  condition: (delegated or inbox_for_all or impersonation or protocol) and not filter
examples:
  match:
    - {Workload: Exchange, Operation: Add-MailboxPermission, UserType: 2, Parameters.AccessRights: FullAccess}
    - {Workload: Exchange, Operation: Set-CASMailbox, Parameters.ImapEnabled: 'True'}
  miss:
    - {Workload: Exchange, Operation: Add-MailboxPermission, UserType: 3, Parameters.AccessRights: FullAccess}
    - {Workload: Exchange, Operation: Set-CASMailbox, Parameters.ImapEnabled: 'False'}
