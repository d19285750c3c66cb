title: Shell made set-uid
id: d718a868-0949-458c-bac7-1aeadddb2f2c
description: >-
  A shell, or a file in a temporary folder, was given the set-uid bit, so that anyone can run it
  as its owner.
level: high
tags: [attack.privilege-escalation, attack.t1548.001]
logsource:
  product: linux
  category: process_creation
detection:
  selection:
    process.command_line|re:
      - \bchmod\s+(?:[ug]*\+x?s|0?[46][0-7]{3})\s+(?:\S*/(?:ba|da|z)?sh|/(?:tmp|var/tmp|dev/shm)/\S+)(?:\s|$)
  condition: selection
examples:
  match:
    - process.command_line: chmod 4755 /tmp/b
    - process.command_line: chmod u+s /bin/bash
  miss:
    - process.command_line: chmod 755 /tmp/build.sh
