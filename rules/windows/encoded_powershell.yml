title: Encoded PowerShell in a hidden window
id: 5d4d34d9-0d9b-493f-bfad-7c6c2af80cab
description: >-
  PowerShell was given an encoded command and told to hide its window.
level: high
tags: [attack.execution, attack.defense-evasion, attack.t1059.001, attack.t1027.010]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    CommandLine|re|i:
      - (?:powershell|pwsh).*\s[-/]w\w*\s+(?:h\w*|1)\s(?:.*\s)?[-/]e(?:c|n\w*)?\s+\S{16}
      - (?:powershell|pwsh).*\s[-/]e(?:c|n\w*)?\s+\S{16}.*\s[-/]w\w*\s+(?:h|1)
  condition: selection
examples:
  match:
    - host.os.type: windows
      process.command_line: powershell -nop -w hidden -enc dwBoAG8AYQBtAGkAIAAvAGEA
  miss:
    - host.os.type: windows
      process.command_line: powershell -w hidden -File logon.ps1
