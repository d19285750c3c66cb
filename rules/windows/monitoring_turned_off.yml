title: Logging or scanning turned off in the registry
id: 53339989-0678-4b63-888c-3591d80ba70a
description: >-
  A registry change stops an event log, PowerShell's or .NET's tracing, script scanning, or a
  security service.
level: high
tags: [attack.defense-evasion, attack.t1562.001, attack.t1562.002]
logsource:
  product: windows
  category: registry_set
detection:
  service:
    TargetObject|re|i: \\services\\(?:eventlog|sysmon\w*|windefend|sense|wd(?:filter|boot|nisdrv|nissvc)|mpssvc)\\start$
    Details: DWORD (0x00000004)
  tracing:
    TargetObject|re|i: \\(?:enablescriptblocklogging|enablemodulelogging|etwenabled|amsienable|processcreationincludecmdline_enabled|(?:sysmon|powershell|defender)/operational\\enabled|autologger\\eventlog-\w+\\start)$
    Details: DWORD (0x00000000)
  recovery_mode:
    TargetObject|contains: \Control\MiniNt
  policy:
    Image: C:\Windows\System32\svchost.exe
  condition: service or recovery_mode or (tracing and not policy)
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKLM\System\CurrentControlSet\Services\EventLog\Start
          Details: DWORD (0x00000004)
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKLM\System\CurrentControlSet\Services\EventLog\Start
          Details: DWORD (0x00000002)
