title: Password hashes read
id: fe4a4abf-164c-400d-9714-abe3e343e5ac
description: >-
  A command read or copied the file that holds every account's password hash.
level: high
tags: [attack.credential-access, attack.t1003.008]
logsource:
  product: linux
  category: process_creation
detection:
  selection:
    process.command_line|re:
      - \b(?:cat|cp|less|more|head|tail|tar|zip|base64|scp|curl|unshadow)\s[^|;]*/etc/shadow(?:\s|$)
  condition: selection
examples:
  match:
    - process.command_line: /usr/bin/cat /etc/shadow
  miss:
    - process.command_line: ls -l /etc/shadow
