title: PowerShell rewired a service or a logon setting
id: 50b796ff-6865-4810-8442-7916ba1e3a68
description: >-
  A PowerShell command changed what a service runs, or wrote a registry value that starts other
  code or weakens logons.
level: medium
tags: [attack.persistence, attack.t1543.003, attack.t1546.012, attack.t1547.004]
logsource:
  product: windows
  category: ps_code
detection:
  selection:
    PowerShellCode|re|i:
      - (?:set|new)-itemproperty\s.*(?:\\services\\.*\b(?:failurecommand|servicedll|imagepath)\b|image file execution options.*debugger|\\winlogon\W.*\b(?:userinit|shell)\b|userinitmprlogonscript)
      - (?:set|new)-item(?:property)?\s.*classes\\(?:ms-settings|mscfile)\\shell
  condition: selection
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-PowerShell/Operational
        event_id: 4104
        event_data:
          ScriptBlockText: Set-ItemProperty HKLM:\System\CurrentControlSet\Services\a -Name FailureCommand -Value u.exe
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-PowerShell/Operational
        event_id: 4104
        event_data:
          ScriptBlockText: Get-ItemProperty HKLM:\System\CurrentControlSet\Services\a -Name ImagePath
