title: Password guessing on a Linux host
id: 77e8d070-4466-4eb5-916e-d4ef14075d6c
description: >-
  Within ten minutes, ten or more passwords were refused by a service other than SSH, such as su,
  sudo, mail or FTP.
level: medium
tags: [attack.credential-access, attack.t1110.001]
correlation:
  type: event_count
  rules: [pam_failure]
  group-by: [host.name]
  timespan: 10m
  condition:
    gte: 10
examples:
  match:
    - times: 10
      event: 'Mar  2 10:00:00 web01 su[9]: pam_unix(su:auth): authentication failure; logname=ana uid=1000 euid=0 tty=pts/0 ruser=ana rhost=  user=root'
  miss:
    - times: 10
      event: 'Mar  2 10:00:00 web01 sshd[9]: pam_unix(sshd:auth): authentication failure; logname= uid=0 euid=0 tty=ssh ruser= rhost=203.0.113.9  user=root'
---
title: Password refused by PAM
id: 489540f0-15d4-445c-b753-3fedb7e17137
name: pam_failure
logsource:
  product: linux
  service: auth
detection:
  selection:
    event.action: pam_login
  filter:
    process.name|startswith: sshd
  condition: selection and not filter
