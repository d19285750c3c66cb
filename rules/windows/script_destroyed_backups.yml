title: PowerShell deleted shadow copies
id: 7312b07f-6dac-4237-80b0-4ee721ace158
description: >-
  A PowerShell command deleted shadow copies, as ransomware does before it encrypts.
level: high
tags: [attack.impact, attack.t1490]
logsource:
  product: windows
  category: ps_code
detection:
  selection:
    PowerShellCode|re|i:
      - win32_shadowcopy.*(?:\.delete\(|remove-(?:wmiobject|ciminstance))
  condition: selection
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-PowerShell/Operational
        event_id: 4104
        event_data:
          ScriptBlockText: Get-WmiObject Win32_ShadowCopy | Remove-WmiObject
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-PowerShell/Operational
        event_id: 4104
        event_data:
          ScriptBlockText: Get-WmiObject Win32_ShadowCopy
