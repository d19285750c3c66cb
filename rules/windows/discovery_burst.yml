title: Burst of discovery commands on Windows
id: 2b392d40-8ff8-4951-954b-9475709eade3
description: >-
  Within five minutes, five or more different commands that map a host or its domain were run, as
  an intruder does on arriving.
level: medium
tags: [attack.discovery, attack.t1082, attack.t1087.002]
correlation:
  type: value_count
  rules: [windows_discovery]
  group-by: [host.name]
  timespan: 5m
  condition:
    field: process.command_line
    gte: 5
examples:
  match:
    - host.name: pc1
      process.command_line: whoami.exe /all
    - host.name: pc1
      process.command_line: net user
    - host.name: pc1
      process.command_line: net localgroup administrators
    - host.name: pc1
      process.command_line: systeminfo.exe
    - host.name: pc1
      process.command_line: 'nltest /dclist:'
  miss:
    - times: 9
      event:
        host.name: pc1
        process.command_line: ipconfig.exe /all
---
title: Windows discovery command
id: dd7a2990-8e3e-4b9d-8053-c83d807d49a5
name: windows_discovery
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    Image|endswith:
      - \whoami.exe
      - \systeminfo.exe
      - \nltest.exe
      - \quser.exe
      - \qwinsta.exe
      - \tasklist.exe
      - \netstat.exe
      - \ipconfig.exe
      - \arp.exe
      - \dsquery.exe
  net:
    Image|endswith: \net.exe
    CommandLine|contains:
      - ' user'
      - ' localgroup'
      - ' group'
      - ' view'
      - ' accounts'
      - ' session'
  condition: selection or net
