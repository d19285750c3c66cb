title: User Account Control bypassed
id: f6303165-778d-4a74-9058-acd243e22e9c
description: >-
  A Windows program that elevates itself started a shell, after being tricked through the
  registry.
level: high
tags: [attack.privilege-escalation, attack.t1548.002]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    ParentImage|endswith:
      - \fodhelper.exe
      - \computerdefaults.exe
      - \eventvwr.exe
      - \sdclt.exe
      - \wsreset.exe
    Image|endswith:
      - \cmd.exe
      - \powershell.exe
      - \pwsh.exe
      - \wscript.exe
      - \cscript.exe
      - \mshta.exe
  condition: selection
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 1
        event_data:
          ParentImage: C:\Windows\System32\fodhelper.exe
          Image: C:\Windows\System32\cmd.exe
          CommandLine: C:\Windows\System32\cmd.exe
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 1
        event_data:
          ParentImage: C:\Windows\System32\eventvwr.exe
          Image: C:\Windows\System32\mmc.exe
          CommandLine: C:\Windows\System32\mmc.exe
