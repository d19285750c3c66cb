title: Login records erased
id: cb703947-f9f8-49c1-80f6-8ea79e82910f
description: >-
  A command deleted or emptied the logs that record who logged in.
level: high
tags: [attack.defense-evasion, attack.t1070.002]
logsource:
  product: linux
  category: process_creation
detection:
  selection:
    process.command_line|re:
      - (?:\b(?:rm|shred|truncate|unlink)\s[^|;]*|(?:^|[^>])>\s*|\bof=|\bcp\s+/dev/(?:null|zero)\s+|\bln\s+-s\w*\s+/dev/null\s+|\bsed\s+-i\s[^|;]*|\btee\s+)/var/log/(?:auth\.log|secure|[wb]tmp|lastlog|audit/audit\.log)(?:[\s;]|$)
  condition: selection
examples:
  match:
    - process.command_line: /usr/bin/shred -u /var/log/auth.log
    - process.command_line: ': > /var/log/wtmp'
  miss:
    - process.command_line: rm /var/log/auth.log.4.gz
    - process.command_line: tail /var/log/auth.log
