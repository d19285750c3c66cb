title: Persistent unanswered calls
id: 41c7e9a2-d83f-4b65-a0e4-8f2b6d17c539
description: >-
  Within ten minutes, a machine tried sixty or more times to reach an unusual port at an outside
  address that few others contact. Malware does this when its server is down or blocked.
level: medium
tags: [attack.command-and-control, attack.t1571]
rare_destination: true
correlation:
  type: event_count
  rules: [unanswered_call_to_an_unusual_port]
  group-by: [source.ip, destination.ip, destination.port]
  timespan: 10m
  condition:
    gte: 60
examples:
  match:
    - times: 60
      event: {source.ip: 10.0.0.66, destination: {ip: 203.0.113.9, port: 4782}, zeek.connection.state: S0}
  miss:
    - times: 60
      event: {source.ip: 10.0.0.66, destination: {ip: 203.0.113.9, port: 443}, zeek.connection.state: S0}
    - times: 60
      event: {source.ip: 10.0.0.66, destination: {ip: 203.0.113.9, port: 4782}, zeek.connection.state: SF}
---
title: Unanswered call to an unusual port outside
id: d5a3b8e6-0f91-4c27-b6d8-2e7c4a90f315
name: unanswered_call_to_an_unusual_port
logsource:
  category: connection
detection:
  selection:
    logwarden.connection: outbound
    logwarden.unanswered: true
    destination.port|gte: 1024
  # Proxies, chat and push messages, which a firewall may block.
  filter:
    destination.port: [3128, 5222, 5223, 5228, 7680, 8080, 8443, 8883]
  filter_calls:
    network.transport: udp
  condition: selection and not 1 of filter*
