title: Data sent out through DNS
id: 0c52b484-a3f5-46f8-989d-b324294f1a79
description: >-
  Within ten minutes, one address looked up fifty or more different names with very long labels,
  which is how data is smuggled through DNS.
level: medium
tags: [attack.exfiltration, attack.t1048.003]
correlation:
  type: value_count
  rules: [long_dns_label]
  group-by: [source.ip]
  timespan: 10m
  condition:
    field: dns.question.name
    gte: 50
examples:
  match:
    - times: 50
      event:
        source.ip: 10.0.0.66
        dns.question.name: mfrggzdfmztwq2lknnwg23tpobyxe43uov3ho6dzpiyq{n}.x.example
  miss:
    - times: 60
      event:
        source.ip: 10.0.0.66
        dns.question.name: cdn{n}.x.example
---
title: DNS name with a very long label
id: 981cbfd3-f728-4b9f-9846-84748342b4c0
name: long_dns_label
logsource:
  category: dns
detection:
  selection:
    dns.question.name|re: '[^.]{45}'
  condition: selection
