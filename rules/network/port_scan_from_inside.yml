title: Internal port scan
id: 06d84161-23f5-4f7d-82f1-f7a88af51191
description: >-
  One of your machines was refused, or got no answer, on twenty ports of one host within five
  minutes.
level: medium
tags: [attack.discovery, attack.t1046]
correlation:
  type: value_count
  rules: [unanswered_from_inside]
  group-by: [source.ip, destination.ip]
  timespan: 5m
  condition:
    field: destination.port
    gte: 20
slowly: {timespan: 6h, gte: 60}
replaces:
  - {id: 0ca0b3fa-46e8-4c19-aec3-b3795ae7a7b5, title: Port scan, log_source: 'category:connection'}
examples:
  match:
    - times: 20
      event: {source.ip: 10.0.0.66, destination: {ip: 10.0.0.5, port: '{n}'}, zeek.connection.state: REJ}
  miss:
    - times: 40
      event: {source.ip: 10.0.0.66, destination: {ip: 10.0.0.5, port: '{n}'}, zeek.connection.state: SF}
---
title: Unanswered connection from inside
id: c922a273-a480-4653-8d81-79ea3521a41d
name: unanswered_from_inside
logsource:
  category: connection
detection:
  selection:
    logwarden.unanswered: true
    logwarden.connection: [internal, outbound]
  # Every machine tries these when the line to the internet is down, or a site is blocked.
  filter_outage:
    logwarden.connection: outbound
    destination.port: [53, 123, 443]
  filter_blocked_site:
    logwarden.connection: outbound
    destination.port: 80
    event.type: denied
  # Calls and file sharing try many peers and ports.
  filter_peers:
    network.transport: udp
    destination.port|gte: 1024
  filter_updates_from_peers:
    destination.port: 7680
  condition: selection and not 1 of filter_*
