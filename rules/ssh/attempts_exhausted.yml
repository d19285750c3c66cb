title: SSH attempts exhausted on root or an unknown account
id: db63309c-fdef-422c-bd9c-083376551f83
description: >-
  A client kept guessing until the server hung up, which by default takes six failures.
level: low
tags: [attack.credential-access, attack.t1110.001]
logsource:
  product: linux
  service: sshd
detection:
  selection:
    system.auth.ssh.event: Exceeded
  account_root:
    user.name: root
  account_unknown:
    message|contains: for invalid user
  condition: selection and 1 of account_*
examples:
  match:
    - 'Mar  2 10:00:00 web01 sshd[7]: error: maximum authentication attempts exceeded for root from 203.0.113.9 port 4022 ssh2 [preauth]'
  miss:
    - 'Mar  2 10:00:00 web01 sshd[7]: error: maximum authentication attempts exceeded for ana from 10.0.0.9 port 4022 ssh2 [preauth]'
