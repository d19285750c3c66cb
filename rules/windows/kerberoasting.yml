title: Kerberoasting
id: 7c6a5b78-65b7-4e9b-838d-ea9e720cc51a
description: >-
  Within five minutes, one address asked for weakly encrypted tickets to five or more service
  accounts, whose passwords can then be cracked offline.
level: high
tags: [attack.credential-access, attack.t1558.003]
correlation:
  type: value_count
  rules: [rc4_service_ticket]
  group-by: [source.ip]
  timespan: 5m
  condition:
    field: ServiceName
    gte: 5
examples:
  match:
    - times: 5
      event:
        host.name: pc1
        winlog:
          channel: Security
          event_id: 4769
          event_data:
            ServiceName: svc{n}
            TicketEncryptionType: '0x17'
            IpAddress: ::ffff:10.0.0.9
  miss:
    - times: 9
      event:
        host.name: pc1
        winlog:
          channel: Security
          event_id: 4769
          event_data:
            ServiceName: svc{n}
            TicketEncryptionType: '0x12'
            IpAddress: 10.0.0.9
---
title: RC4 service ticket
id: bc9b08f3-2143-472e-a91a-5c5206bf3f37
name: rc4_service_ticket
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4769
    TicketEncryptionType: '0x17'
  filter:
    ServiceName:
      - '*$'
      - krbtgt
  condition: selection and not filter
