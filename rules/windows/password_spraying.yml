title: Windows password spraying
id: 9aae1c1c-b55d-4b06-aa02-2703efe2d24a
description: >-
  Within thirty minutes, one address failed to log on to eight or more different accounts.
level: medium
tags: [attack.credential-access, attack.t1110.003]
correlation:
  type: value_count
  rules: [windows_failed_logon]
  group-by: [source.ip]
  timespan: 30m
  condition:
    field: user.name
    gte: 8
examples:
  match:
    - times: 8
      event:
        host.name: pc1
        winlog:
          channel: Security
          event_id: 4625
          event_data:
            TargetUserName: user{n}
            IpAddress: 203.0.113.9
            LogonType: '3'
  miss:
    - times: 12
      event:
        host.name: pc1
        winlog:
          channel: Security
          event_id: 4625
          event_data:
            TargetUserName: ana
            IpAddress: 203.0.113.9
            LogonType: '3'
