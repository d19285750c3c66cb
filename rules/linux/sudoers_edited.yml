title: sudo rights granted by a command
id: 161ca68a-c510-4ba7-82f0-1edaae696327
description: >-
  A command appended to sudoers without going through visudo.
level: high
tags: [attack.privilege-escalation, attack.t1548.003]
logsource:
  product: linux
  category: process_creation
detection:
  selection:
    process.command_line|re:
      - ALL.*(?:>|tee\s+(?:-a\s+)?)\s*/etc/sudoers
  condition: selection
examples:
  match:
    - process.command_line: sh -c echo "x ALL=(ALL) NOPASSWD:ALL" >> /etc/sudoers
  miss:
    - process.command_line: visudo -c
    - process.command_line: cat /etc/sudoers
