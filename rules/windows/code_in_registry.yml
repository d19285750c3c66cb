title: Script or program stored in the registry
id: 964f9595-7888-4381-a0e3-2f72b477058c
description: >-
  A registry value holds encoded PowerShell or an encoded program, which leaves no file to scan.
level: medium
tags: [attack.defense-evasion, attack.t1027.011]
logsource:
  product: windows
  category: registry_set
detection:
  selection:
    Details|re|i: '^tv[qp]qaa|frombase64string|downloadstring|powershell.*\s-e\w*\s+[\w+/]{30}|mshta.*(?:java|vb)script:'
  condition: 1 of them
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKU\S-1-5-21-1-1001\Software\a\b
          Details: TVqQAAMAAAAEAAAA
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKU\S-1-5-21-1-1001\Software\a\b
          Details: dark
