title: Several unusual things at once
id: 9cdaaec3-f607-4d48-b390-5d39499e4b05
description: >-
  Within an hour, one host showed three or more different weak signals, none of which would be an
  alert alone.
level: low
correlation:
  type: value_count
  rules: [weak_signal]
  group-by: [host.name]
  timespan: 1h
  condition:
    field: logwarden.signals
    gte: 3
examples:
  match:
    - '2026-03-01T10:00:00Z db01 sshd[7]: Accepted publickey for ops from 10.0.0.8 port 4022 ssh2'
    - '2026-03-01T10:00:00Z web01 sshd[7]: Accepted publickey for ana from 10.0.0.9 port 4022 ssh2'
    - '2026-03-04T03:00:00Z db01 sshd[7]: Accepted publickey for ana from 203.0.113.9 port 4022 ssh2'
  miss:
    - '2026-03-01T10:00:00Z db01 sshd[7]: Accepted publickey for ops from 10.0.0.8 port 4022 ssh2'
    - '2026-03-01T10:00:00Z web01 sshd[7]: Accepted publickey for ana from 10.0.0.9 port 4022 ssh2'
    - '2026-03-04T10:00:00Z db01 sshd[7]: Accepted publickey for ana from 10.0.0.9 port 4022 ssh2'
---
title: Weak signal
id: bf28a058-f087-4a4d-95fa-8862a38a30fd
name: weak_signal
logsource:
  category: behaviour
detection:
  selection:
    logwarden.signals|exists: true
  # The host that a cloud service's record names is its collector, which all accounts share.
  filter:
    logwarden.action|exists: true
  condition: selection and not filter
