title: Service that runs a shell installed
id: 72fec378-76f0-4766-987f-a9edc84c45ef
description: >-
  A new service runs a shell or a file in a temporary folder, as remote execution tools install.
level: high
tags: [attack.execution, attack.persistence, attack.t1569.002, attack.t1543.003]
logsource:
  product: windows
  service: system
detection:
  selection:
    EventID: 7045
    ImagePath|contains:
      - '%COMSPEC%'
      - cmd.exe /
      - cmd /
      - powershell
      - PSEXESVC
      - \Users\Public\
      - \ADMIN$\
  condition: selection
examples:
  match:
    - host.name: pc1
      winlog:
        channel: System
        event_id: 7045
        event_data:
          ImagePath: '%COMSPEC% /b /c start powershell'
  miss:
    - host.name: pc1
      winlog:
        channel: System
        event_id: 7045
        event_data:
          ImagePath: C:\Program Files\App\svc.exe
