title: Server asked to authenticate elsewhere
id: 440f4785-97d6-4f38-b5c6-5c6e54d6cdeb
description: >-
  An anonymous client opened a pipe through which a server can be made to log on to another
  machine, so that the logon can be relayed.
level: high
tags: [attack.credential-access, attack.t1187]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 5145
    ShareName|endswith: IPC$
    RelativeTargetName: [efsrpc, netdfs, FssagentRpc]
    SubjectUserName: ANONYMOUS LOGON
  condition: 1 of them
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 5145
        event_data:
          SubjectUserName: ANONYMOUS LOGON
          IpAddress: 10.0.0.9
          ShareName: \\*\IPC$
          RelativeTargetName: efsrpc
          AccessMask: '0x2'
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 5145
        event_data:
          SubjectUserName: ana
          IpAddress: 10.0.0.9
          ShareName: \\*\IPC$
          RelativeTargetName: netdfs
          AccessMask: '0x2'
