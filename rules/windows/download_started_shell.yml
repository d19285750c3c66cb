title: Downloaded program started a shell
id: b0525fb8-53cd-4ee7-865a-144dad8e7a69
description: >-
  A program in a download, desktop or public folder, and not named as an installer, started a
  shell.
level: low
tags: [attack.execution, attack.t1204.002]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    ParentImage|re|i: \\(?:downloads|desktop|users\\public)\\[^\\]+$
    Image|endswith:
      - \cmd.exe
      - \powershell.exe
      - \pwsh.exe
      - \wscript.exe
      - \cscript.exe
      - \mshta.exe
  filter:
    ParentImage|contains:
      - setup
      - install
      - update
  condition: selection and not filter
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 1
        event_data:
          ParentImage: C:\Users\ana\Downloads\invoice.exe
          Image: C:\Windows\System32\cmd.exe
          CommandLine: C:\Windows\System32\cmd.exe
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 1
        event_data:
          ParentImage: C:\Users\ana\Downloads\app-setup.exe
          Image: C:\Windows\System32\cmd.exe
          CommandLine: C:\Windows\System32\cmd.exe
