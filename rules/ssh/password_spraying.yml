title: SSH password spraying
id: 46ce6e7d-b370-431b-911a-4510de43e806
description: >-
  Within an hour, one address gave wrong passwords for ten or more different accounts.
level: low
tags: [attack.credential-access, attack.t1110.003]
correlation:
  type: value_count
  rules: [ssh_wrong_password]
  group-by: [source.ip]
  timespan: 1h
  condition:
    field: user.name
    gte: 10
examples:
  match:
    - times: 10
      event: 'Mar  2 10:00:00 web01 sshd[7]: Failed password for user{n} from 203.0.113.9 port 4022 ssh2'
  miss:
    - times: 10
      event: 'Mar  2 10:00:00 web01 sshd[7]: Failed password for ana from 10.0.0.9 port 4022 ssh2'
