title: Unusual upload
id: 1f741c11-9405-435d-9f7e-925e613ee50e
description: >-
  Within an hour, a machine sent 250 MB or more to an outside address that is new here and that few
  others contact.
level: medium
tags: [attack.exfiltration, attack.t1048]
rare_destination: true
correlation:
  type: value_sum
  rules: [outbound_data]
  group-by: [source.ip, destination.ip]
  timespan: 1h
  condition:
    field: source.bytes
    gte: 250000000
slowly: {timespan: 24h, gte: 1000000000}
examples:
  match:
    - times: 3
      event: {source: {ip: 10.0.0.66, bytes: 90000000}, destination: {ip: 203.0.113.9, port: 443}}
  miss:
    - {source: {ip: 10.0.0.66, bytes: 900000000}, destination: {ip: 10.0.0.9, port: 445}}
    - {source: {ip: 10.0.0.66, bytes: 900000000}, destination: {ip: 203.0.113.9, port: 8801}, network.transport: udp}
---
title: Data sent to the outside
id: 72a9d035-501d-467b-b51a-029d458c0020
name: outbound_data
logsource:
  category: connection
detection:
  selection:
    logwarden.connection: outbound
    source.bytes|gte: 500000
  # A video call sends as much.
  filter:
    network.transport: udp
  condition: selection and not filter
