title: Logon relayed back to the same machine
id: 821d17c3-332b-4914-9aab-5eb8645f1722
description: >-
  The machine received a network logon from itself, anonymously or with a ticket for the built-in
  administrator. A service account becomes SYSTEM this way.
level: medium
tags: [attack.privilege-escalation, attack.credential-access, attack.t1557, attack.t1134.001]
logsource:
  product: windows
  service: security
detection:
  loopback:
    EventID: 4624
    LogonType: 3
    IpAddress: 127.0.0.1
  by_ntlm:
    AuthenticationPackageName: NTLM
    TargetUserSid: S-1-5-7
  by_kerberos:
    AuthenticationPackageName: Kerberos
    TargetUserSid|endswith: '-500'
  condition: loopback and 1 of by_*
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4624
        event_data:
          LogonType: '3'
          IpAddress: 127.0.0.1
          AuthenticationPackageName: NTLM
          TargetUserSid: S-1-5-7
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4624
        event_data:
          LogonType: '3'
          IpAddress: 10.0.0.9
          AuthenticationPackageName: NTLM
          TargetUserSid: S-1-5-7
