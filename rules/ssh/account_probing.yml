title: SSH account probing
id: 52403430-01e8-4827-a5e0-bfe4bb8f70e4
description: >-
  One address made five or more SSH connections within ten minutes that named an unknown account
  or never authenticated. This is how guessing looks on a server that takes only keys.
level: low
tags: [attack.credential-access, attack.t1110.003]
correlation:
  type: event_count
  rules: [ssh_refused_connection]
  group-by: [source.ip]
  timespan: 10m
  condition:
    gte: 5
examples:
  match:
    - times: 5
      event: 'Mar  2 10:00:00 web01 sshd[7]: Invalid user test{n} from 203.0.113.9 port 4022'
  miss:
    - times: 2
      event: 'Mar  2 10:00:00 web01 sshd[7]: Invalid user anna from 203.0.113.9 port 4022'
---
title: SSH connection that never authenticated
id: 139a1811-3748-49fe-b8ba-52bf5392b3db
name: ssh_refused_connection
logsource:
  product: linux
  service: sshd
detection:
  selection:
    system.auth.ssh.event:
      - Invalid
      - Abandoned
      - Rejected
  condition: selection
