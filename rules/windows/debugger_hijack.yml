title: Program replaced through its debugger setting
id: ba30a9d8-c1c3-440d-a1f3-3ba757cf8a08
description: >-
  A program was given a debugger or an exit monitor, which Windows runs in its place or after it.
  On an accessibility tool, this opens a shell at the logon screen.
level: high
tags: [attack.persistence, attack.privilege-escalation, attack.t1546.012, attack.t1546.008]
logsource:
  product: windows
  category: registry_set
detection:
  selection:
    TargetObject|re|i: \\image file execution options\\.*\\(?:debugger|verifierdlls)$|\\silentprocessexit\\.*\\monitorprocess$
  filter:
    Details|re|i: vsjitdebugger|windbg|procexp|^\(empty\)$
  condition: selection and not filter
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion\Image File Execution Options\sethc.exe\Debugger
          Details: cmd.exe
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion\Image File Execution Options\a.exe\Debugger
          Details: vsjitdebugger.exe
