title: AS-REP roasting
id: c05ff896-3978-44a7-88a6-dd0a665dc01f
description: >-
  A weakly encrypted ticket was issued without proof of the password, which can now be cracked
  offline.
level: high
tags: [attack.credential-access, attack.t1558.004]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4768
    PreAuthType: 0
    TicketEncryptionType: ['0x17', '0x3', '0x1']
  condition: 1 of them
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4768
        event_data:
          PreAuthType: '0'
          TicketEncryptionType: '0x17'
          Status: '0x0'
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4768
        event_data:
          PreAuthType: '2'
          TicketEncryptionType: '0x17'
          Status: '0x0'
