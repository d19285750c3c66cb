title: Beacon-like calls
id: 166a9acb-5cf9-4022-98fc-1e718d51af7d
description: >-
  A machine connected again and again, at nearly equal intervals, to an outside address that is new
  here and that few others contact. Malware asks for orders this way, and so do some programs for
  updates.
level: medium
tags: [attack.command-and-control, attack.t1071, attack.t1029]
statistic: regularity
rare_destination: true
correlation:
  type: event_count
  rules: [outbound_connection]
  group-by: [source.ip, destination.ip, destination.port]
  timespan: 24h
  condition:
    gte: 85
examples:
  match:
    - times: 20
      every: 60
      event: {source.ip: 10.0.0.66, destination: {ip: 203.0.113.9, port: 443}}
  miss:
    - times: 20
      every: 64
      event: {source.ip: 10.0.0.66, destination: {ip: 203.0.113.9, port: 123}}
    - times: 200
      every: 1
      event: {source.ip: 10.0.0.66, destination: {ip: 203.0.113.9, port: 443}}
---
title: Connection to the outside
id: 87e75449-839f-4908-be1e-6bc798e9f755
name: outbound_connection
logsource:
  category: connection
detection:
  selection:
    logwarden.connection: outbound
  # Name lookups, clocks, calls, mail checks and push messages keep time by design.
  filter:
    destination.port: [0, 53, 123, 500, 853, 993, 995, 3478, 4500, 5060, 5223, 5228, 5351, 19302, 41641, 51820]
  filter_ping:
    network.transport|contains: icmp
  condition: selection and not 1 of filter*
