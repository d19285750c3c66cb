title: System program's name used outside the system folder
id: 7563aa96-c7e3-4e09-966b-83dcaf3775a4
description: >-
  A program named like a core part of Windows ran from somewhere else.
level: high
tags: [attack.defense-evasion, attack.t1036.005]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    process.executable|re|i: ^[a-z]:.*\\(?:svchost|lsass|csrss|services|winlogon|smss|wininit|spoolsv)\.exe$
  filter:
    process.executable|contains:
      - :\Windows\System32\
      - :\Windows\SysWOW64\
      - :\Windows\WinSxS\
  condition: selection and not filter
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 1
        event_data:
          ParentImage: C:\Windows\explorer.exe
          Image: C:\Users\ana\svchost.exe
          CommandLine: C:\Users\ana\svchost.exe
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 1
        event_data:
          ParentImage: C:\Windows\System32\services.exe
          Image: C:\Windows\System32\svchost.exe
          CommandLine: C:\Windows\System32\svchost.exe
