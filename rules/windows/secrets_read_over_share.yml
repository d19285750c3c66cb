title: Stored credentials read over a share
id: d4d2dd49-2001-42b7-a640-20ca90fddd0e
description: >-
  An account opened a hive, a dump, a key or a browser's passwords on another machine's
  administrative share, or asked a domain controller for the key that protects them.
level: high
tags: [attack.credential-access, attack.t1555, attack.t1003]
logsource:
  product: windows
  service: security
detection:
  files:
    EventID: 5145
    ShareName|re|i: \\(?:admin|[a-z])\$$
    RelativeTargetName|re|i: \\microsoft\\(?:credentials|protect|vault)\\|\\(?:login data|logins\.json|key4\.db)$|ntds\.dit$|lsass[^\\]*\.dmp$|config\\(?:sam|security)$|^system32\\\w{8}\.tmp$
  backup_key:
    EventID: 4662
    ObjectType: SecretObject
    ObjectName|contains: BCKUPKEY
  filter:
    SubjectUserName|endswith: $
  condition: (files or backup_key) and not filter
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 5145
        event_data:
          SubjectUserName: ana
          IpAddress: 10.0.0.9
          ShareName: \\*\C$
          RelativeTargetName: Users\bo\AppData\Local\Microsoft\Credentials\A1
          AccessMask: '0x1'
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4662
        event_data:
          ObjectType: SecretObject
          ObjectName: Policy\Secrets\G$BCKUPKEY_PREFERRED
          SubjectUserName: ana
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 5145
        event_data:
          SubjectUserName: ana
          IpAddress: 10.0.0.9
          ShareName: \\*\C$
          RelativeTargetName: Users\bo\a.txt
          AccessMask: '0x1'
