title: sudo used by an account that may not
id: 52bef910-a232-4e4f-9108-f85d3dee6574
description: >-
  An account that is not in sudoers tried to run a command as another user.
level: low
tags: [attack.privilege-escalation, attack.t1548.003]
logsource:
  product: linux
  service: sudo
detection:
  selection:
    system.auth.sudo.error|contains: NOT in sudoers
  condition: selection
examples:
  match:
    - 'Mar  2 10:00:00 web01 sudo: www-data : user NOT in sudoers ; TTY=pts/0 ; PWD=/tmp ; USER=root ; COMMAND=/bin/bash'
  miss:
    - 'Mar  2 10:00:00 web01 sudo: ana : TTY=pts/0 ; PWD=/tmp ; USER=root ; COMMAND=/bin/ls'
