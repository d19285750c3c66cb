title: Shadow copies or recovery destroyed
id: 6396f15c-e106-4517-b634-5ea7a269c21b
description: >-
  A command deleted the means of restoring this machine, as ransomware does before it encrypts.
level: critical
tags: [attack.impact, attack.t1490]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    CommandLine|re|i:
      - vssadmin\S*\s+delete\s+shadows.*/all
      - shadowcopy\s(?:.*\s)?delete
      - win32_shadowcopy.*(?:\.delete\s*\(|remove-(?:wmiobject|ciminstance))
      - wbadmin\S*\s+delete\s+catalog
      - bcdedit.*recoveryenabled\s+no
  condition: selection
examples:
  match:
    - host.os.type: windows
      process.command_line: vssadmin delete shadows /all /quiet
  miss:
    - host.os.type: windows
      process.command_line: vssadmin list shadows
