title: Remote Desktop through a tunnel
id: 0a6d9c34-3b03-49f0-b0d2-739242ce7afd
description: >-
  A Remote Desktop session came from the machine itself, so something on it relays the connection.
level: high
tags: [attack.lateral-movement, attack.command-and-control, attack.t1572, attack.t1021.001]
logsource:
  product: windows
detection:
  logon:
    EventID: 4624
    LogonType: 10
    IpAddress:
      - 127.0.0.1
      - ::1
  connection:
    EventID: 3
    Initiated: 'true'
    DestinationPort: 3389
    DestinationIp:
      - 127.*
      - ::1
      - 0:0:0:0:0:0:0:1
  condition: 1 of them
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4624
        event_data:
          LogonType: '10'
          IpAddress: 127.0.0.1
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4624
        event_data:
          LogonType: '10'
          IpAddress: 10.0.0.9
