title: Library preloaded into every program
id: d390df3f-5d5f-4c86-83fd-2c4c9e9f000e
description: >-
  A command wrote to ld.so.preload, as userland rootkits do.
level: high
tags: [attack.persistence, attack.defense-evasion, attack.t1574.006]
logsource:
  product: linux
  category: process_creation
detection:
  selection:
    process.command_line|re:
      - (?:>\s*|\btee\s+(?:-a\s+)?|\b(?:cp|mv)\s+\S+\s+)/etc/ld\.so\.preload
  condition: selection
examples:
  match:
    - process.command_line: sh -c echo /lib/x.so > /etc/ld.so.preload
  miss:
    - process.command_line: ls /etc/ld.so.preload
