title: Login after password guessing
id: f66c7a4c-6c45-460a-ab8b-cc93e157475f
description: >-
  Soon after ten or more failures, an address logged in to an account that it had not used before.
  Treat the account as taken until its owner says otherwise.
level: high
standalone: true
name: login_after_guessing
tags: [attack.initial-access, attack.t1078, attack.t1110]
correlation:
  type: temporal_ordered
  rules: [address_that_guessed, first_login_from_an_address]
  group-by: [source.ip]
  timespan: 30m
replaces:
  - {id: f66c7a4c-6c45-460a-ab8b-cc93e157475f, title: SSH login after password guessing, log_source: 'service:sshd'}
  - {id: ac133b0d-aaef-4018-a991-2ff54941b3b6, title: Windows logon after password guessing, log_source: 'product:windows'}
examples:
  match:
    - times: 10
      event: 'Mar  2 10:00:00 web01 sshd[7]: Failed password for deploy from 203.0.113.9 port 4022 ssh2'
    - 'Mar  2 10:04:00 web01 sshd[7]: Accepted password for deploy from 203.0.113.9 port 4022 ssh2'
  miss:
    - 'Mar  2 09:00:00 web01 sshd[7]: Accepted password for ana from 203.0.113.9 port 4022 ssh2'
    - times: 10
      event: 'Mar  2 10:00:00 web01 sshd[7]: Failed password for ana from 203.0.113.9 port 4022 ssh2'
    - 'Mar  2 10:04:00 web01 sshd[7]: Accepted password for ana from 203.0.113.9 port 4022 ssh2'
---
title: Many failed logins
id: f69b080b-b38c-4eef-b774-5364c3ff6221
name: many_failed_logins
correlation:
  type: event_count
  rules: [failed_login]
  group-by: [source.ip]
  timespan: 10m
  condition:
    gte: 10
cancelled_by: successful_login
---
title: Address that guessed, quickly or slowly
id: 3c8e1f74-b6a0-4d52-97e3-5a0d2c9f1b86
name: address_that_guessed
correlation:
  type: event_count
  rules: [many_failed_logins, slow_guess_that_worked]
  group-by: [source.ip]
  timespan: 1s
  condition:
    gte: 1
---
# Over a day an office's address has many failures too, so here the account must be the same.
title: Slow guess that worked
id: b17d5a09-2e48-4f6c-8d31-c6f94e0a7253
name: slow_guess_that_worked
correlation:
  type: temporal_ordered
  rules: [failures_on_one_account, first_login_from_an_address]
  group-by: [source.ip, logwarden.account]
  timespan: 6h
---
title: Failed logins to one account all day
id: 6f02c9db-74e5-4a18-b0c7-9e3a5d81f4c2
name: failures_on_one_account
correlation:
  type: event_count
  rules: [failed_login]
  group-by: [source.ip, logwarden.account]
  timespan: 1h
  condition:
    gte: 15
slowly: {timespan: 24h, gte: 20}
---
title: First login of an account from an address, other than with a key
id: 95a6ea43-193a-4e2a-a54c-7a880b8d3f0d
name: first_login_from_an_address
logsource:
  category: login
detection:
  selection:
    logwarden.first: new_address
  filter_key:
    system.auth.ssh.method: [publickey, gssapi*, hostbased]
  filter_anonymous:
    logwarden.account: anonymous logon
  condition: selection and not 1 of filter_*
