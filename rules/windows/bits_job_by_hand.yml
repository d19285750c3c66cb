title: Background transfer of code or by a script
id: 0e592169-8e0f-473f-a2fb-3224c76e6915
description: >-
  A background transfer was set up with bitsadmin or a script host, or fetches a script. Such a
  job survives restarts, and runs under a trusted service.
level: medium
tags: [attack.defense-evasion, attack.persistence, attack.t1197]
logsource:
  product: windows
  service: bits-client
detection:
  created:
    EventID: 3
    processPath|endswith:
      - \bitsadmin.exe
      - \wscript.exe
      - \cscript.exe
      - \mshta.exe
  started:
    EventID: 59
    url|re|i: \.(?:ps1|bat|vbs|hta)$
  condition: 1 of them
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Bits-Client/Operational
        event_id: 3
        event_data:
          processPath: C:\Windows\System32\bitsadmin.exe
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Bits-Client/Operational
        event_id: 3
        event_data:
          processPath: C:\Program Files\App\app.exe
