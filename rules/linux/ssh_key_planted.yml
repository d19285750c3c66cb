title: SSH key written by a command
id: e2d047a9-1286-4938-aa8e-b718e571bde7
description: >-
  A command wrote to an authorized_keys file, which lets the key's owner log in.
level: medium
tags: [attack.persistence, attack.t1098.004]
logsource:
  product: linux
  category: process_creation
detection:
  selection:
    process.command_line|re:
      - \becho\s.*(?:>|\|\s*(?:sudo\s+)?tee\s+(?:-a\s+)?)\s*\S*authorized_keys
  condition: selection
examples:
  match:
    - process.command_line: sh -c echo "ssh-ed25519 AAAA" >> /root/.ssh/authorized_keys
  miss:
    - process.command_line: cat /root/.ssh/authorized_keys
