title: PowerShell erased logs or history
id: 3d20fa00-6df4-4f77-9a0b-10908d8a1bda
description: >-
  A PowerShell command emptied an event log, or turned off or deleted its own history.
level: medium
tags: [attack.defense-evasion, attack.t1070.001, attack.t1070.003]
logsource:
  product: windows
  category: ps_code
detection:
  selection:
    PowerShellCode|re|i:
      - (?:clear|remove)-eventlog\s+[-$\w]|\.clearlog\(|wevtutil(?:\.exe)?\s+cl\s
      - -historysavestyle\s+savenothing|(?:remove-item|\brm|\bdel)\s.*(?:historysavepath|consolehost_history)
  condition: selection
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-PowerShell/Operational
        event_id: 4104
        event_data:
          ScriptBlockText: Clear-EventLog -LogName System
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-PowerShell/Operational
        event_id: 4104
        event_data:
          ScriptBlockText: Get-EventLog -LogName System
