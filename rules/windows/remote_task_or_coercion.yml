title: Scheduler or file encryption service called over SMB
id: 8a4e586e-ab85-4e74-9a29-035fc3348d8c
description: >-
  An account used the scheduler's old pipe, which Windows' own tools no longer use, or the pipe
  that can force a server to authenticate elsewhere.
level: medium
tags: [attack.lateral-movement, attack.credential-access, attack.t1053.002, attack.t1187]
logsource:
  product: windows
  service: security
detection:
  share:
    EventID: 5145
    ShareName|endswith: IPC$
  scheduler:
    RelativeTargetName: atsvc
  anonymous:
    RelativeTargetName: [efsrpc, netdfs, FssagentRpc]
    SubjectUserName: ANONYMOUS LOGON
  machine:
    SubjectUserName|endswith: $
  condition: share and (scheduler or anonymous) and not machine
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 5145
        event_data:
          SubjectUserName: ana
          IpAddress: 10.0.0.9
          ShareName: \\*\IPC$
          RelativeTargetName: atsvc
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
          RelativeTargetName: srvsvc
          AccessMask: '0x2'
