title: SSH login after password guessing
id: f66c7a4c-6c45-460a-ab8b-cc93e157475f
description: >-
  An address logged in with a password soon after ten or more wrong ones. Treat the account as
  taken until its owner says otherwise.
level: high
tags: [attack.initial-access, attack.t1078, attack.t1110]
correlation:
  type: temporal_ordered
  rules: [ssh_many_wrong_passwords, ssh_password_login]
  group-by: [source.ip]
  timespan: 10m
examples:
  match:
    - times: 10
      event: 'Mar  2 10:00:00 web01 sshd[7]: Failed password for deploy from 203.0.113.9 port 4022 ssh2'
    - 'Mar  2 10:04:00 web01 sshd[7]: Accepted password for deploy from 203.0.113.9 port 4022 ssh2'
  miss:
    - 'Mar  2 09:59:00 web01 sshd[7]: Accepted password for ana from 203.0.113.9 port 4022 ssh2'
    - times: 10
      event: 'Mar  2 10:00:00 web01 sshd[7]: Failed password for root from 203.0.113.9 port 4022 ssh2'
---
title: Many wrong SSH passwords
id: f69b080b-b38c-4eef-b774-5364c3ff6221
name: ssh_many_wrong_passwords
correlation:
  type: event_count
  rules: [ssh_wrong_password]
  group-by: [source.ip]
  timespan: 10m
  condition:
    gte: 10
---
title: SSH login with a password
id: 95a6ea43-193a-4e2a-a54c-7a880b8d3f0d
name: ssh_password_login
logsource:
  product: linux
  service: sshd
detection:
  selection:
    system.auth.ssh.event: Accepted
    system.auth.ssh.method:
      - password
      - keyboard-interactive*
  condition: selection
