title: Task Scheduler called over SMB
id: 39dc1e00-d9ae-4e7f-8c4f-ccf771ca57e0
description: >-
  An account used the scheduler's old pipe from another machine. Windows' own tools no longer do.
level: medium
tags: [attack.lateral-movement, attack.execution, attack.t1053.002]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 5145
    ShareName|endswith: IPC$
    RelativeTargetName: atsvc
  filter:
    SubjectUserName|endswith: $
  condition: selection and not filter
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
