title: System program replaced or library planted
id: 86021756-dcb2-493f-bc9f-3126c07835da
description: >-
  Something other than Windows' servicing wrote to an accessibility tool, which runs as SYSTEM at
  the logon screen, or a shell put a library or program in the system folder.
level: medium
tags: [attack.persistence, attack.privilege-escalation, attack.t1546.008, attack.t1574.001]
logsource:
  product: windows
detection:
  written:
    EventID: 11
    TargetFilename|re|i: \\system32\\(?:sethc|utilman|osk|narrator|magnify|displayswitch|atbroker)\.exe$
  audited:
    EventID: [4656, 4663]
    ObjectName|re|i: \\system32\\(?:sethc|utilman|osk|narrator|magnify|displayswitch|atbroker)\.exe$
    AccessList|contains:
      - '%%4417'
      - WriteData
  planted:
    EventID: 11
    Image|endswith:
      - \powershell.exe
      - \pwsh.exe
      - \wscript.exe
      - \cscript.exe
      - \mshta.exe
      - \cmd.exe
      - \dllhost.exe
      - \wusa.exe
    TargetFilename|re|i: ^[a-z]:\\windows ?\\sys(?:tem32|wow64)\\(?:(?:wbem|sysprep|oobe|migwiz)\\)?[^\\]+\.(?:dll|exe)$
  servicing:
    ProcessName|re|i: \\(?:tiworker|trustedinstaller|poqexec|setuphost|wimserv)\.exe$
  condition: (written or audited or planted) and not servicing
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 11
        event_data:
          Image: C:\Windows\System32\cmd.exe
          TargetFilename: C:\Windows\System32\sethc.exe
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 11
        event_data:
          Image: C:\Windows\System32\poqexec.exe
          TargetFilename: C:\Windows\System32\sethc.exe
