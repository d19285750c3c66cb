title: Sweep across hosts
id: a9f7f59c-2677-4175-aa60-f41afa352c93
description: >-
  One of your machines was refused, or got no answer, on the same port of ten hosts within a
  minute, or of thirty within half an hour.
level: medium
tags: [attack.discovery, attack.t1018]
correlation:
  type: value_count
  rules: [unanswered_from_inside]
  group-by: [source.ip, destination.port]
  timespan: 1m
  condition:
    field: destination.ip
    gte: 10
slowly: {timespan: 30m, gte: 30}
examples:
  match:
    - times: 10
      event: 'Mar  2 10:00:00 web01 kernel: [UFW BLOCK] IN=eth0 OUT= SRC=10.0.0.66 DST=10.0.1.{n} PROTO=TCP SPT=4022 DPT=445'
  miss:
    - times: 40
      event: 'Mar  2 10:00:00 web01 kernel: [UFW BLOCK] IN=eth0 OUT= SRC=10.0.0.66 DST=10.0.0.5 PROTO=TCP SPT=4022 DPT=445'
    - times: 40
      event: 'Mar  2 10:00:00 web01 kernel: [UFW BLOCK] IN=eth0 OUT= SRC=10.0.0.66 DST=203.0.113.{n} PROTO=TCP SPT=4022 DPT=443'
