title: Password guessing from an unknown place
id: 77e8d070-4466-4eb5-916e-d4ef14075d6c
description: >-
  Within ten minutes, ten logins failed that name no outside address, as with su, sudo, webmail or a
  database that does not log its clients.
level: medium
tags: [attack.credential-access, attack.t1110.001]
correlation:
  type: event_count
  rules: [failed_login_without_address]
  group-by: [logwarden.target]
  timespan: 10m
  condition:
    field: logwarden.account
    gte: 10
cancelled_by: successful_login
replaces:
  - {id: 77e8d070-4466-4eb5-916e-d4ef14075d6c, title: Password guessing on a Linux host, log_source: 'service:auth'}
examples:
  match:
    - times: 10
      event: 'Mar  2 10:00:00 web01 su[9]: pam_unix(su:auth): authentication failure; logname=ana uid=1000 euid=0 tty=pts/0 ruser=ana rhost=  user=root'
  miss:
    - times: 10
      event: 'Mar  2 10:00:00 web01 sshd[9]: pam_unix(sshd:auth): authentication failure; logname= uid=0 euid=0 tty=ssh ruser= rhost=example.net  user=root'
---
title: Failed login that names no address
id: 489540f0-15d4-445c-b753-3fedb7e17137
name: failed_login_without_address
logsource:
  category: login
detection:
  selection:
    logwarden.login: failure
  nowhere:
    - source.ip|exists: false
    - source.ip|cidr: [127.0.0.0/8, '::1/128']
      system.auth.ssh.event|exists: false
  filter:
    event.action: pam_login
    process.name|startswith: sshd
  condition: selection and nowhere and not filter
