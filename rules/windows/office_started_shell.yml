title: Office program started a shell
id: 0cd4504c-cf3f-4c23-b3c7-5f16d66ff097
description: >-
  A document or an email started a shell or a script host, as a malicious macro does.
level: high
tags: [attack.execution, attack.t1204.002]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    ParentImage|endswith:
      - \winword.exe
      - \excel.exe
      - \powerpnt.exe
      - \outlook.exe
      - \onenote.exe
      - \eqnedt32.exe
    Image|endswith:
      - \cmd.exe
      - \powershell.exe
      - \pwsh.exe
      - \wscript.exe
      - \cscript.exe
      - \mshta.exe
      - \regsvr32.exe
  condition: selection
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 1
        event_data:
          ParentImage: C:\Office\WINWORD.EXE
          Image: C:\Windows\System32\cmd.exe
          CommandLine: C:\Windows\System32\cmd.exe
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 1
        event_data:
          ParentImage: C:\Windows\explorer.exe
          Image: C:\Windows\System32\cmd.exe
          CommandLine: C:\Windows\System32\cmd.exe
