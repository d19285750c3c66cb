title: Inbox rule that hides mail
id: 377c7e76-8e95-4bd3-ad5e-9e45f6cd8ab4
description: >-
  A rule deletes incoming mail by its words, or moves it to a folder that nobody reads. Fraudsters
  use these so that the owner does not see the replies and the warnings.
level: medium
tags: [attack.defense-evasion, attack.t1564.008]
logsource:
  category: cloud_change
detection:
  selection:
    logwarden.action: [New-InboxRule, Set-InboxRule]
  deletes:
    - Parameters.DeleteMessage: true
    - Parameters.SoftDeleteMessage: true
    - Parameters.MoveToFolder|contains: [Deleted Items, Junk]
  by_sender:
    - Parameters.From|exists: true
    - Parameters.FromAddressContainsWords|exists: true
  buries:
    Parameters.MoveToFolder|contains: [RSS, Conversation History]
  archives_as_read:
    Parameters.MoveToFolder|endswith: Archive
    Parameters.MarkAsRead: true
  unnamed:
    Parameters.Name|re: '^[^\pL\pN]+$'
  condition: selection and (((deletes or archives_as_read) and not by_sender) or buries or unnamed)
examples:
  match:
    - {Workload: Exchange, Operation: New-InboxRule, Parameters: {SubjectContainsWords: invoice, DeleteMessage: 'True'}}
    - {Workload: Exchange, Operation: New-InboxRule, Parameters: {Name: '..', MoveToFolder: Notes}}
  miss:
    - {Workload: Exchange, Operation: New-InboxRule, Parameters: {Name: News, From: news@shop.example, DeleteMessage: 'True'}}
    - {Workload: Exchange, Operation: New-InboxRule, Parameters: {Name: 發票, MoveToFolder: Invoices}}
