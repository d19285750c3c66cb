title: Web server's account became root
id: 400362fc-d6cb-4033-812c-43cb71363db6
description: >-
  The account that the web server runs as (user id 33 on Debian, 48 on Red Hat) opened a root
  session with sudo, su or pkexec.
level: medium
tags: [attack.privilege-escalation, attack.t1548.003]
logsource:
  product: linux
  service: auth
detection:
  selection:
    event.action: session_opened
    user.name: root
    message|endswith:
      - (uid=33)
      - (uid=48)
  condition: selection
examples:
  match:
    - 'Mar  2 10:00:00 web01 sudo: pam_unix(sudo:session): session opened for user root(uid=0) by (uid=48)'
  miss:
    - 'Mar  2 10:00:00 web01 sudo: pam_unix(sudo:session): session opened for user root(uid=0) by ana(uid=1000)'
