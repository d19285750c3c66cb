title: Password guessing
id: c18c6856-da6b-4b28-8fe3-346c045b9ef7
description: >-
  One address failed to log in five times within ten minutes, or twenty times within a day.
level: low
escalates_at: 10
tags: [attack.credential-access, attack.t1110.001]
correlation:
  type: event_count
  rules: [failed_login]
  group-by: [source.ip]
  timespan: 10m
  condition:
    field: logwarden.account
    gte: 5
slowly: {timespan: 24h, gte: 20}
spares_shared_addresses: true
cancelled_by: successful_login
replaces:
  - {id: c18c6856-da6b-4b28-8fe3-346c045b9ef7, title: SSH password guessing, log_source: 'service:sshd'}
  - {id: 43b8e379-cc6d-4c8b-8474-ec04457f357c, title: Windows password guessing, log_source: 'product:windows'}
  - {id: efed65fd-0579-4d68-93e5-7a8360a34a7e, title: AWS console password guessing, log_source: 'product:aws'}
  - {id: ec36f80a-2694-4032-9389-091467c43c0e, title: Password guessing at a web login, log_source: 'category:webserver'}
  - {id: 77e8d070-4466-4eb5-916e-d4ef14075d6c, title: Password guessing on a Linux host, log_source: 'service:auth'}
examples:
  match:
    - times: 5
      event: 'Mar  2 10:00:00 web01 sshd[7]: Failed password for root from 203.0.113.9 port 4022 ssh2'
  miss:
    - times: 4
      event: 'Mar  2 10:00:00 web01 sshd[7]: Failed password for ana from 203.0.113.9 port 4022 ssh2'
    - 'Mar  2 10:01:00 web01 sshd[7]: Accepted password for ana from 203.0.113.9 port 4022 ssh2'
    - times: 4
      event: 'Mar  2 10:02:00 web01 sshd[7]: Failed password for bo from 203.0.113.9 port 4022 ssh2'
---
title: Failed login
id: 175cdde3-aac9-46b5-b03a-bc3c42cbee23
name: failed_login
logsource:
  category: login
detection:
  selection:
    logwarden.login: failure
  # sshd logs one attempt up to four times, and its "Failed" line stands for them.
  filter_ssh_repeats:
    system.auth.ssh.event: [Invalid, Abandoned, Rejected, Exceeded]
  filter_ssh_pam:
    event.action: pam_login
    process.name|startswith: sshd
  filter_not_a_password:
    system.auth.ssh.method: [publickey, none, gssapi*, hostbased]
  # Webmail logs in to the mail server from there, for whoever knocks. That is no address.
  filter_loopback:
    source.ip|cidr: [127.0.0.0/8, '::1/128']
    system.auth.ssh.event|exists: false
  # The address is that of the owner's phone.
  filter_denied_push:
    event.action|endswith: deny_push
  condition: selection and not 1 of filter_*
---
title: Successful login
id: 801a2e97-aec8-4d31-9fb3-db6c528eb32f
name: successful_login
logsource:
  category: login
detection:
  selection:
    logwarden.login: success
    logwarden.account|exists: true
  filter:
    logwarden.account: anonymous logon
  condition: selection and not filter
