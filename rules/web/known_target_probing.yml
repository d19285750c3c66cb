title: Probing for known weak spots
id: 2ac47e23-2bff-4551-9744-99d1b7e4253c
description: >-
  Within ten minutes, one address asked for three or more well-known admin pages or secret files
  that this site does not serve.
level: low
tags: [attack.reconnaissance, attack.t1595.002]
correlation:
  type: value_count
  rules: [web_probe]
  group-by: [source.ip]
  timespan: 10m
  condition:
    field: url.path
    gte: 3
examples:
  match:
    - 203.0.113.9 - - [02/Mar/2026:10:00:00 +0000] "GET /.env HTTP/1.1" 404 153 "-" "Mozilla/5.0"
    - 203.0.113.9 - - [02/Mar/2026:10:00:00 +0000] "GET /wp-login.php HTTP/1.1" 404 153 "-" "Mozilla/5.0"
    - 203.0.113.9 - - [02/Mar/2026:10:00:00 +0000] "GET /phpmyadmin/ HTTP/1.1" 404 153 "-" "Mozilla/5.0"
  miss:
    - 203.0.113.9 - - [02/Mar/2026:10:00:00 +0000] "GET /wp-login.php HTTP/1.1" 200 153 "-" "Mozilla/5.0"
    - 203.0.113.9 - - [02/Mar/2026:10:00:00 +0000] "GET /wp-admin/ HTTP/1.1" 200 153 "-" "Mozilla/5.0"
    - 203.0.113.9 - - [02/Mar/2026:10:00:00 +0000] "GET /xmlrpc.php HTTP/1.1" 200 153 "-" "Mozilla/5.0"
---
title: Request for a well-known target
id: 3beaa8f8-fb70-48fc-b832-791dca98e8cc
name: web_probe
logsource:
  category: webserver
detection:
  selection:
    http.response.status_code:
      - 400
      - 403
      - 404
    url.path|contains:
      - /.env
      - /.git/
      - /.svn/
      - /.aws/
      - /.htpasswd
      - wp-login
      - wp-admin
      - wp-config
      - xmlrpc.php
      - phpmyadmin
      - phpinfo
      - /administrator
      - /admin.php
      - /cgi-bin/
      - /actuator
      - /manager/html
      - /vendor/phpunit
      - /boaform
      - /HNAP1
      - /server-status
      - /solr/
      - /owa/
  condition: selection
