title: Shell history disabled
id: ac9c8b57-6782-4634-be07-8d907e8ecb9c
description: >-
  A command stopped the shell from recording what is typed.
level: medium
tags: [attack.defense-evasion, attack.t1562.003]
logsource:
  product: linux
  category: process_creation
detection:
  selection:
    process.command_line|re:
      - unset\s+HISTFILE\b
      - HISTFILE=/dev/null
      - ln\s+-\w*s\w*\s+/dev/null\s+\S*_history
  condition: selection
examples:
  match:
    - process.command_line: ln -sf /dev/null /root/.bash_history
  miss:
    - process.command_line: export HISTSIZE=5000
