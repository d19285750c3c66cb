title: Shell started by a program that should not
id: 9c037952-69cb-4e31-bb6f-8b448999f318
description: >-
  mshta, regsvr32, the service manager or LSASS started a shell, which is how a malicious script
  or service runs its payload.
level: medium
tags: [attack.execution, attack.t1059]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    ParentImage|endswith:
      - \mshta.exe
      - \regsvr32.exe
      - \services.exe
      - \lsass.exe
      - \spoolsv.exe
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
          ParentImage: C:\Windows\System32\mshta.exe
          Image: C:\Windows\System32\cmd.exe
          CommandLine: C:\Windows\System32\cmd.exe
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 1
        event_data:
          ParentImage: C:\Windows\System32\services.exe
          Image: C:\Windows\System32\svchost.exe
          CommandLine: C:\Windows\System32\svchost.exe
