title: Data sent out through DNS
id: 0c52b484-a3f5-46f8-989d-b324294f1a79
description: >-
  One address looked up fifty different names under one domain within ten minutes, or three hundred
  within a day, each with a long encoded part. This is how data is smuggled through DNS.
level: medium
tags: [attack.exfiltration, attack.t1048.003, attack.t1071.004]
correlation:
  type: value_count
  rules: [encoded_dns_name]
  group-by: [source.ip, logwarden.domain]
  timespan: 10m
  condition:
    field: dns.question.name
    gte: 50
slowly: {timespan: 24h, gte: 300}
examples:
  match:
    - times: 50
      event: {source.ip: 10.0.0.66, dns.question.name: 'mfrggzdfmztwq2lk.nnwg23tpobyxe4{n}.x.example'}
  miss:
    - times: 60
      event: {source.ip: 10.0.0.66, dns.question.name: 'images-eu-west-{n}.static-content.x.example'}
    - times: 60
      event: {source.ip: 10.0.0.66, dns.question.name: 'mfrggzdfmztwq2lknnwg23tpobyxe4.site{n}.example'}
---
title: DNS name with an encoded part
id: 981cbfd3-f728-4b9f-9846-84748342b4c0
name: encoded_dns_name
logsource:
  category: dns
detection:
  selection:
    logwarden.subdomain|re: '[a-z0-9_+/=]{16}|[^.]{45}|^(?:[0-9a-f]{2,}\.){3}[0-9a-f]{6}|.{90}'
  # These services answer questions about files, mail and adverts through DNS, or name each session.
  filter:
    logwarden.domain:
      - '*.arpa'
      - '*.local'
      - cloudfront.net
      - doubleclick.net
      - e5.sk
      - footprintdns.com
      - googlesyndication.com
      - gstatic.com
      - mcafee.com
      - office.com
      - sophosxl.net
      - spamhaus.net
      - spamhaus.org
      - surbl.org
      - trendmicro.com
      - uribl.com
  condition: selection and not filter
