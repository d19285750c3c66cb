title: Burst of discovery commands on Linux
id: 58e0dd15-44d3-4e64-a4c4-e401da23429d
description: >-
  Within five minutes, six or more different commands that map a host and its accounts were run,
  as an intruder does on arriving.
level: medium
tags: [attack.discovery, attack.t1082, attack.t1087.001]
correlation:
  type: value_count
  rules: [linux_discovery]
  group-by: [host.name]
  timespan: 5m
  condition:
    field: process.command_line
    gte: 6
examples:
  match:
    - host.name: db01
      process.command_line: whoami
    - host.name: db01
      process.command_line: id
    - host.name: db01
      process.command_line: uname -a
    - host.name: db01
      process.command_line: cat /etc/passwd
    - host.name: db01
      process.command_line: sudo -l
    - host.name: db01
      process.command_line: ss -tlpn
  miss:
    - times: 20
      event:
        host.name: db01
        process.command_line: uname -a
---
title: Linux discovery command
id: e2cd816a-149f-4593-8c41-693f7b6a22d6
name: linux_discovery
logsource:
  product: linux
  category: process_creation
detection:
  selection:
    process.command_line|re: ^(?:\S*/)?(?:whoami|id|w|who|last|lastlog|ifconfig|arp\s+-a\w*|uname\s+-a|sudo\s+-l|crontab\s+-l|ip\s+a(?:ddr)?|ps\s+(?:aux|-ef)\w*|(?:ss|netstat)\s+-\w+|getcap\s+-r\s.*|find\s+/\s.*-perm.*|cat\s+/(?:etc/(?:passwd|group|sudoers|issue|crontab)|proc/version))\s*$
  condition: selection
