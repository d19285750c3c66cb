title: Web content scanning
id: 1353d2e6-2c9c-43b8-bc5e-1a02e66ba850
description: >-
  One address asked for twenty or more different pages that are missing or forbidden, within five
  minutes.
level: low
tags: [attack.reconnaissance, attack.t1595.003]
correlation:
  type: value_count
  rules: [web_missing_page]
  group-by: [source.ip]
  timespan: 5m
  condition:
    field: url.path
    gte: 20
examples:
  match:
    - times: 20
      event: 203.0.113.9 - - [02/Mar/2026:10:00:00 +0000] "GET /backup{n}.zip HTTP/1.1" 404 153 "-" "Mozilla/5.0"
  miss:
    - times: 30
      event: 203.0.113.9 - - [02/Mar/2026:10:00:00 +0000] "GET /img/{n}.png HTTP/1.1" 404 153 "-" "Mozilla/5.0"
    - times: 30
      event: 203.0.113.9 - - [02/Mar/2026:10:00:00 +0000] "GET /feed HTTP/1.1" 404 153 "-" "Mozilla/5.0"
---
title: Missing or forbidden page
id: 60ade644-a773-4870-a629-c5bbc0833e35
name: web_missing_page
logsource:
  category: webserver
detection:
  selection:
    http.response.status_code:
      - 403
      - 404
  filter:
    url.path|re: (?i)\.(?:css|js|map|png|jpe?g|gif|svg|ico|webp|avif|woff2?|ttf|eot|mp[34])$
  # A signed-in WebDAV client asks for files that it may have to create.
  filter_sync:
    user.name|exists: true
    url.path|re: (?i)/(?:web|cal|card)?dav/
  condition: selection and not 1 of filter*
