title: Backups deleted
id: b7382e10-69bd-40bf-8101-2880cc3242c9
description: >-
  A command removed a whole backup folder, as ransomware does before it encrypts.
level: high
tags: [attack.impact, attack.t1490]
logsource:
  product: linux
  category: process_creation
detection:
  selection:
    process.command_line|re:
      - \b(?:rm\s+-\w*r\w*|shred)\s+(?:[^|;]*\s)?/(?:var/|srv/|mnt/)?backups?(?:/\*?)?(?:\s|;|$)
  condition: selection
examples:
  match:
    - process.command_line: rm -rf /srv/backup/*
  miss:
    - process.command_line: rm -rf /srv/backup/2025-01
    - process.command_line: rm -rf /home/ana/backup
