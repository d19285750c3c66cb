title: Connection by a Windows program that needs none
id: 40c408b6-dfda-48aa-9421-d3a9bca59ce3
description: >-
  A Windows program that runs other code, or that has no use for the network, opened a connection.
  It is fetching a payload or hosting an injected one.
level: medium
tags: [attack.defense-evasion, attack.command-and-control, attack.t1218, attack.t1055]
logsource:
  product: windows
  category: network_connection
detection:
  selection:
    Initiated: 'true'
    Image|re|i: ^[a-z]:\\windows\\.*\\(?:regsvr32|mshta|cmstp|installutil|regasm|regsvcs|odbcconf|notepad|calc|hh)\.exe$
  filter:
    DestinationPort: [53, 88, 135, 389, 445]
  condition: selection and not filter
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 3
        event_data:
          Image: C:\Windows\System32\regsvr32.exe
          Initiated: 'true'
          DestinationPort: '443'
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 3
        event_data:
          Image: C:\Windows\System32\svchost.exe
          Initiated: 'true'
          DestinationPort: '443'
