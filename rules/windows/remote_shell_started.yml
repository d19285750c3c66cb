title: Shell started from another machine
id: 569ca27f-e5e2-40a8-a6b0-e66e319ef67c
description: >-
  WMI, WinRM, DCOM or PsExec started a shell, which is how intruders move between Windows
  machines.
level: medium
tags: [attack.lateral-movement, attack.t1021, attack.t1047]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    ParentImage|endswith:
      - \wmiprvse.exe
      - \wsmprovhost.exe
      - \winrshost.exe
      - \psexesvc.exe
    Image|endswith:
      - \cmd.exe
      - \powershell.exe
      - \pwsh.exe
      - \wscript.exe
      - \cscript.exe
      - \mshta.exe
  filter:
    CommandLine|contains: \Windows\CCM\
  condition: selection and not filter
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 1
        event_data:
          ParentImage: C:\Windows\System32\wbem\WmiPrvSE.exe
          Image: C:\Windows\System32\cmd.exe
          CommandLine: C:\Windows\System32\cmd.exe
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 1
        event_data:
          ParentImage: C:\Windows\System32\svchost.exe
          Image: C:\Windows\System32\wbem\WmiPrvSE.exe
          CommandLine: C:\Windows\System32\wbem\WmiPrvSE.exe
