title: Kerberos ticket that the domain did not issue
id: 10ea620a-10fe-411c-9b0c-db0e16355afc
description: >-
  A ticket names its realm in lower case. Domain controllers write it in capitals, so the ticket
  was probably forged.
level: medium
tags: [attack.credential-access, attack.t1558.001]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4769
    Status: '0x0'
    TargetDomainName|re: ^[a-z0-9-]+(?:\.[a-z0-9-]+)+$
  condition: 1 of them
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4769
        event_data:
          TargetUserName: ana@corp.example
          TargetDomainName: corp.example
          Status: '0x0'
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4769
        event_data:
          TargetUserName: ana@corp.example
          TargetDomainName: CORP.EXAMPLE
          Status: '0x0'
