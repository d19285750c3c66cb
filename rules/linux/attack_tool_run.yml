title: Password cracker or network attack tool run
id: 01893ee3-39d2-40a1-b999-61cc88793563
description: >-
  A tool for cracking passwords, guessing logins or tunnelling through a host was run.
level: medium
tags: [attack.credential-access, attack.t1110.002]
logsource:
  product: linux
  category: process_creation
detection:
  selection:
    process.command_line|re:
      - ^(?:sudo\s+)?(?:\S*/)?(?:hydra|medusa|ncrack|hashcat|john|unshadow|masscan|chisel|responder|msfconsole|sqlmap)\s+\S
  condition: selection
examples:
  match:
    - process.command_line: /usr/bin/hydra -l root -P words ssh://10.0.0.2
  miss:
    - process.command_line: su john -c ls
