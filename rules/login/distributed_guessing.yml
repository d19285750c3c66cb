title: Distributed password guessing
id: 81f251b4-dbee-4a2d-afc3-b498492688ae
description: >-
  Logins to one account failed from eight addresses within an hour, or from twenty within a day.
level: medium
tags: [attack.credential-access, attack.t1110.001]
correlation:
  type: value_count
  rules: [failed_login_to_a_chosen_account]
  group-by: [logwarden.account]
  timespan: 1h
  condition:
    field: source.ip
    gte: 8
slowly: {timespan: 24h, gte: 20}
examples:
  match:
    - times: 8
      event: {event: {category: authentication, outcome: failure}, source.ip: '203.0.113.{n}', user.name: ana}
  miss:
    - times: 30
      event: 'Mar  2 10:00:00 web01 sshd[7]: Failed password for root from 203.0.113.{n} port 4022 ssh2'
---
title: Failed login that is not the internet's routine knocking on SSH
id: aa1e359c-cbf7-4eb2-95b2-aa6cbce21fb8
name: failed_login_to_a_chosen_account
logsource:
  category: login
detection:
  selection:
    logwarden.login: failure
  ssh:
    process.name|startswith: sshd
  ssh_password:
    system.auth.ssh.event: Failed
    system.auth.ssh.method: [password, keyboard-interactive*]
  ssh_stock_account:
    - logwarden.account: [root, admin, ubuntu, ec2-user, pi, git, postgres, mysql, ftp, www-data]
    - message|contains: invalid user
  condition: selection and (not ssh or (ssh_password and not ssh_stock_account))
