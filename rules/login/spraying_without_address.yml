title: Password spraying from an unknown place
id: 17c4a8e5-b3d2-4f90-86c1-e9f5027b4a3d
description: >-
  Within an hour, logins that name no address failed for twelve accounts that did not then get in.
  Windows logs NTLM this way, with only a workstation's name.
level: medium
tags: [attack.credential-access, attack.t1110.003]
correlation:
  type: value_count
  rules: [failed_login_without_address]
  group-by: [logwarden.target]
  timespan: 1h
  condition:
    field: logwarden.account
    gte: 12
cancelled_by: successful_login
examples:
  match:
    - times: 12
      event: {host.name: dc01, winlog: {channel: Security, event_id: 4776, event_data: {TargetUserName: 'user{n}', Status: '0xC000006A'}}}
  miss:
    - times: 12
      event: {host.name: dc01, winlog: {channel: Security, event_id: 4776, event_data: {TargetUserName: 'user{n}', Status: '0x0'}}}
