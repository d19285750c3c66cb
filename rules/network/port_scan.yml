title: Port scan
id: 0ca0b3fa-46e8-4c19-aec3-b3795ae7a7b5
description: >-
  An outside address was refused, or got no answer, on twenty ports within five minutes.
level: low
tags: [attack.discovery, attack.t1046]
correlation:
  type: value_count
  rules: [unanswered_from_outside]
  group-by: [source.ip]
  timespan: 5m
  condition:
    field: destination.port
    gte: 20
examples:
  match:
    - times: 20
      event: 'Mar  2 10:00:00 web01 kernel: [UFW BLOCK] IN=eth0 OUT= SRC=203.0.113.9 DST=10.0.0.5 PROTO=TCP SPT=4022 DPT={n}'
  miss:
    - times: 40
      event: 'Mar  2 10:00:00 web01 kernel: [UFW BLOCK] IN=eth0 OUT= SRC=203.0.113.9 DST=10.0.0.5 PROTO=TCP SPT=4022 DPT=443'
---
title: Unanswered connection from outside
id: 3627bd91-f746-4c66-a21a-3e1e009cb581
name: unanswered_from_outside
logsource:
  category: connection
detection:
  selection:
    logwarden.unanswered: true
    logwarden.connection: inbound
  condition: selection
