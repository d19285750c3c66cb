title: PAM module replaced
id: 52109caa-d8f1-41b8-b0d3-a614ea8d0504
description: >-
  A file was copied or downloaded over a PAM module, which can record or bypass every password.
level: high
tags: [attack.credential-access, attack.persistence, attack.t1556.003]
logsource:
  product: linux
  category: process_creation
detection:
  selection:
    process.command_line|re:
      - \b(?:cp|mv|curl|wget)\s.*\s/(?:usr/)?lib\S*/security/pam_\w+\.so(?:\s*$|\s*[;&])
  condition: selection
examples:
  match:
    - process.command_line: cp p.so /lib/x86_64-linux-gnu/security/pam_unix.so
  miss:
    - process.command_line: ls /lib/security/pam_unix.so
