title: Encoded command run by a shell
id: 12ac8bf8-1313-45d3-912c-0aba4a3ba5f5
description: >-
  Text was decoded and piped straight into a shell, which hides the command from logs.
level: high
tags: [attack.defense-evasion, attack.execution, attack.t1027.010, attack.t1059.004]
logsource:
  product: linux
  category: process_creation
detection:
  selection:
    process.command_line|re:
      - base64\s+(?:-d|--decode)\s*\|\s*(?:/\S*/)?(?:(?:ba|da|z)?sh|python\d?|perl)\b
  condition: selection
examples:
  match:
    - process.command_line: sh -c echo aWQ= | base64 -d | bash
  miss:
    - process.command_line: base64 -d key.b64 | gpg --import
