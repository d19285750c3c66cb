title: Port forwarded to another machine
id: cb67003c-2d6e-4d70-ad08-0be0f50e04d9
description: >-
  Windows was set to relay a port, which lets an intruder reach one machine through another.
level: medium
tags: [attack.command-and-control, attack.t1090.001]
logsource:
  product: windows
  category: registry_set
detection:
  selection:
    TargetObject|contains: \Services\PortProxy\v
  condition: 1 of them
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKLM\System\CurrentControlSet\Services\PortProxy\v4tov4\tcp\0.0.0.0/80
          Details: 10.0.0.5/3389
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKLM\System\CurrentControlSet\Services\Tcpip\Start
          Details: DWORD (0x00000001)
