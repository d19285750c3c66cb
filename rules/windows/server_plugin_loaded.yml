title: Library loaded into the spooler or the DNS server
id: 842a9eaf-1625-48bc-b054-1d20f91d2df2
description: >-
  The DNS server was told to load a plug-in, or the print spooler a library from a share or a
  writable folder. Either runs it as SYSTEM.
level: high
tags: [attack.persistence, attack.privilege-escalation, attack.t1574, attack.t1547.012]
logsource:
  product: windows
detection:
  dns:
    Channel: DNS Server
    EventID: [150, 770]
  spooler:
    EventID: 808
    PluginDllName|re|i:
      - \\(?:users\\public|temp|tmp|downloads|desktop|perflogs|\$recycle\.bin|windows\\tasks)\\|%(?:temp|tmp|public)%
      - ^\\\\|\\old\\|\\drivers\\x64\\[^\\]+$
  staged:
    EventID: 11
    Image|endswith: \spoolsv.exe
    TargetFilename|re|i: \\3\\old\\\d\\(?:kernelbase|ntdll)\.dll$
  condition: 1 of them
examples:
  match:
    - host.name: pc1
      winlog:
        channel: DNS Server
        event_id: 770
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-PrintService/Admin
        event_id: 808
        event_data:
          PluginDllName: C:\Users\Public\a.dll
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-PrintService/Admin
        event_id: 808
        event_data:
          PluginDllName: C:\Windows\System32\spool\DRIVERS\x64\3\a.dll
