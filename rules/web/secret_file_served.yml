title: Secret file served
id: d0316137-af29-4336-8180-5aca818c3238
description: >-
  The server answered 200 to a request for a file that holds secrets or source code. Check whether
  it sent the file or only a default page.
level: medium
tags: [attack.credential-access, attack.t1552.001]
logsource:
  category: webserver
detection:
  selection:
    http.response.status_code: 200
    url.path|endswith:
      - /.env
      - /.git/config
      - /.git/HEAD
      - /.htpasswd
      - /id_rsa
      - /wp-config.php.bak
      - /.aws/credentials
  condition: selection
examples:
  match:
    - 203.0.113.9 - - [02/Mar/2026:10:00:00 +0000] "GET /.git/config HTTP/1.1" 200 153 "-" "Mozilla/5.0"
  miss:
    - 203.0.113.9 - - [02/Mar/2026:10:00:00 +0000] "GET /.git/config HTTP/1.1" 404 153 "-" "Mozilla/5.0"
