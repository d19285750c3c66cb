title: Second root account created
id: 01254ef2-2896-415e-b737-b4af28a3f22c
description: >-
  An account was created with user id 0, which gives it all of root's rights under another name.
level: high
tags: [attack.persistence, attack.t1136.001]
logsource:
  product: linux
  service: auth
detection:
  selection:
    event.action: user_created
    user.id: 0
  condition: selection
examples:
  match:
    - 'Mar  2 10:00:00 web01 useradd[9]: new user: name=sysupd, UID=0, GID=0, home=/root, shell=/bin/bash'
  miss:
    - 'Mar  2 10:00:00 web01 useradd[9]: new user: name=ana, UID=1001, GID=1001, home=/home/ana, shell=/bin/bash'
