title: SSH password guessing
id: c18c6856-da6b-4b28-8fe3-346c045b9ef7
description: >-
  One address gave five or more wrong passwords within ten minutes.
level: low
tags: [attack.credential-access, attack.t1110.001]
correlation:
  type: event_count
  rules: [ssh_wrong_password]
  group-by: [source.ip]
  timespan: 10m
  condition:
    gte: 5
examples:
  match:
    - times: 5
      event: 'Mar  2 10:00:00 web01 sshd[7]: Failed password for root from 203.0.113.9 port 4022 ssh2'
  miss:
    - times: 4
      event: 'Mar  2 10:00:00 web01 sshd[7]: Failed password for ana from 203.0.113.9 port 4022 ssh2'
---
title: Wrong SSH password
id: f35935aa-655b-4541-9440-3188ab610d2a
name: ssh_wrong_password
logsource:
  product: linux
  service: sshd
detection:
  selection:
    system.auth.ssh.event: Failed
  filter:
    system.auth.ssh.method:
      - publickey
      - none
      - gssapi*
      - hostbased
  condition: selection and not filter
