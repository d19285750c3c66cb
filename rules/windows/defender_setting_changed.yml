title: Microsoft Defender turned off or given an exclusion
id: 2af6701f-6f84-4068-8066-89796b06b6b5
description: >-
  Defender's protection was turned off, or something was excluded from it.
level: medium
tags: [attack.defense-evasion, attack.t1562.001]
logsource:
  product: windows
detection:
  stopped:
    Channel: Microsoft-Windows-Windows Defender/Operational
    EventID: [5001, 5010, 5012]
  configured:
    EventID: 5007
    NewValue|re|i: \\software\\microsoft\\windows defender\\(?:exclusions\\|.*\\disable(?:realtime|behavior|ioav|script)\w+ = 0x1|.*\\tamperprotection = 0x[04]$)
  registry:
    EventID: 13
    TargetObject|re|i: \\policies\\microsoft\\windows defender\\(?:.*\\)?disable(?:anti|realtime|behavior|ioav|onaccess|script)\w+$
    Details: DWORD (0x00000001)
  excluded:
    EventID: 13
    TargetObject|contains: \Microsoft\Windows Defender\Exclusions\P
  policy:
    Image: C:\Windows\System32\svchost.exe
  script:
    EventID: [800, 4103, 4104]
    PowerShellCode|re|i: (?:set|add)-mppreference\b[^\n;|]*\s-(?:disable\w+[\s:]+(?:\$?true|1)\b|exclusion(?:path|process|extension)|\w*defaultaction\w*\s+\W?(?:allow|6|noaction|9))
  condition: stopped or configured or script or ((registry or excluded) and not policy)
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Windows Defender/Operational
        event_id: 5001
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Windows Defender/Operational
        event_id: 5007
        event_data:
          New Value: HKLM\SOFTWARE\Microsoft\Windows Defender\Exclusions\Paths\C:\ = 0x0
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKLM\SOFTWARE\Policies\Microsoft\Windows Defender\DisableAntiSpyware
          Details: DWORD (0x00000001)
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-PowerShell/Operational
        event_id: 4104
        event_data:
          ScriptBlockText: Set-MpPreference -DisableRealtimeMonitoring $true
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-PowerShell/Operational
        event_id: 4103
        event_data:
          Payload: 'CommandInvocation(Add-MpPreference): "Add-MpPreference"

            ParameterBinding(Add-MpPreference): name="ExclusionPath"; value="C:"'
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Windows Defender/Operational
        event_id: 5000
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-PowerShell/Operational
        event_id: 4104
        event_data:
          ScriptBlockText: Set-MpPreference -DisableRealtimeMonitoring $false
