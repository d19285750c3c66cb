title: Password guessing at a web login
id: ec36f80a-2694-4032-9389-091467c43c0e
description: >-
  One address posted to a login page forty or more times within five minutes. An access log does
  not say which attempts failed.
level: low
tags: [attack.credential-access, attack.t1110.001]
correlation:
  type: event_count
  rules: [web_login_attempt]
  group-by: [source.ip]
  timespan: 5m
  condition:
    gte: 40
examples:
  match:
    - times: 40
      event: 203.0.113.9 - - [02/Mar/2026:10:00:00 +0000] "POST /user/login HTTP/1.1" 200 153 "-" "Mozilla/5.0"
  miss:
    - times: 5
      event: 203.0.113.9 - - [02/Mar/2026:10:00:00 +0000] "POST /user/login HTTP/1.1" 200 153 "-" "Mozilla/5.0"
    - times: 60
      event: 203.0.113.9 - - [02/Mar/2026:10:00:00 +0000] "POST /api/orders HTTP/1.1" 200 153 "-" "Mozilla/5.0"
---
title: Web login attempt
id: 2133fed5-544e-4020-b4da-3c00518ce938
name: web_login_attempt
logsource:
  category: webserver
detection:
  selection:
    http.request.method: POST
    url.path|re: (?i)(?:log_?[io]n|sign_?in|xmlrpc\.php|j_security_check)(?:\.\w+|/)?$
  condition: selection
