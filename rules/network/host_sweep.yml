title: Sweep across hosts
id: a9f7f59c-2677-4175-aa60-f41afa352c93
description: >-
  One address inside the network was refused on the same port of thirty or more hosts within five
  minutes.
level: medium
tags: [attack.discovery, attack.t1018]
correlation:
  type: value_count
  rules: [denied_inside_packet]
  group-by: [source.ip, destination.port]
  timespan: 5m
  condition:
    field: destination.ip
    gte: 30
examples:
  match:
    - times: 30
      event: 'Mar  2 10:00:00 web01 kernel: [UFW BLOCK] IN=eth0 OUT= SRC=10.0.0.66 DST=10.0.1.{n} PROTO=TCP SPT=4022 DPT=445'
  miss:
    - times: 40
      event: 'Mar  2 10:00:00 web01 kernel: [UFW BLOCK] IN=eth0 OUT= SRC=10.0.0.66 DST=10.0.0.5 PROTO=TCP SPT=4022 DPT=445'
---
title: Packet from inside refused by a firewall
id: c922a273-a480-4653-8d81-79ea3521a41d
name: denied_inside_packet
logsource:
  category: firewall
detection:
  selection:
    event.type: denied
    source.ip|cidr:
      - 10.0.0.0/8
      - 172.16.0.0/12
      - 192.168.0.0/16
  filter:
    destination.port:
      - 53
      - 80
      - 123
      - 443
  condition: selection and not filter
