title: Linux account created
id: 6e10d617-f5f5-4a2d-bfca-ee644f4c5884
description: >-
  A new account that can log in was created.
level: low
tags: [attack.persistence, attack.t1136.001]
logsource:
  product: linux
  service: auth
detection:
  selection:
    event.action: user_created
    user.id|gte: 1000
  filter:
    message|contains:
      - /nologin
      - /false
  condition: selection and not filter
examples:
  match:
    - 'Mar  2 10:00:00 web01 useradd[9]: new user: name=ana, UID=1001, GID=1001, home=/home/ana, shell=/bin/bash'
  miss:
    - 'Mar  2 10:00:00 web01 useradd[9]: new user: name=redis, UID=112, GID=120, home=/var/lib/redis, shell=/usr/sbin/nologin'
