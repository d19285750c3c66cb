title: Microsoft Defender weakened
id: e149631b-3ece-4ff7-bdf1-3c1f937d4847
description: >-
  A command turned off Defender's protection or excluded something from it.
level: high
tags: [attack.defense-evasion, attack.t1562.001]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    CommandLine|re|i:
      - set-mppreference.*-disable\w+\s+(?:\$true|1)
      - (?:add|set)-mppreference.*-(?:exclusion|\w*threat\w*defaultaction\w*\s+(?:allow|noaction|6|9)\b)
      - mpcmdrun.*-removedefinitions\s+-all
  condition: selection
examples:
  match:
    - host.os.type: windows
      process.command_line: powershell Add-MpPreference -ExclusionPath C:\
  miss:
    - host.os.type: windows
      process.command_line: powershell Get-MpPreference
