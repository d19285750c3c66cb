title: Logging or security service disabled
id: b920fdf8-a2f9-4287-ab7f-2d22c2c63046
description: >-
  The event log, the firewall or a sensor was set never to start, or Sysmon's driver was unloaded.
level: medium
tags: [attack.defense-evasion, attack.t1562.001]
logsource:
  product: windows
  service: system
detection:
  disabled:
    EventID: 7040
    param1|re|i: event log|^sysmon|defender (?:firewall|advanced)|^windows firewall
    param3: disabled
  unloaded:
    EventID: 1
    Provider_Name: Microsoft-Windows-FilterManager
    DeviceName: SysmonDrv
  condition: 1 of them
examples:
  match:
    - host.name: pc1
      winlog:
        channel: System
        event_id: 7040
        event_data:
          param1: Windows Event Log
          param3: disabled
  miss:
    - host.name: pc1
      winlog:
        channel: System
        event_id: 7040
        event_data:
          param1: Windows Event Log
          param3: auto start
