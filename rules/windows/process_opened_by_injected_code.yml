title: Process opened for writing by code that has no file
id: b053a6d2-f350-432b-b7c8-ba467719ff12
description: >-
  Code that belongs to no file on disk opened a Windows process with the rights that injection
  needs.
level: medium
tags: [attack.defense-evasion, attack.privilege-escalation, attack.t1055]
logsource:
  product: windows
  category: process_access
detection:
  selection:
    TargetImage|re|i: \\(?:svchost|explorer|winlogon|lsass|services|spoolsv|notepad|dllhost|runtimebroker)\.exe$
    GrantedAccess|re|i: '[2367abef][abef]$'
    CallTrace|re|i: ^(?:[^|]*\\(?:ntdll|kernelbase|kernel32|wow64\w*)\.dll[^|]*\|)*unknown
  host:
    SourceImage|endswith:
      - \powershell.exe
      - \pwsh.exe
      - \wscript.exe
      - \cscript.exe
      - \mshta.exe
      - \rundll32.exe
      - \regsvr32.exe
      - \msbuild.exe
      - \winword.exe
      - \excel.exe
      - \powerpnt.exe
  installed:
    SourceImage|re|i: ^[a-z]:\\(?:program files|windows\\(?:system32|syswow64|winsxs|ccm|sysmon|servicing)|programdata\\microsoft\\windows defender)
  started:
    GrantedAccess: '0x1fffff'
    SourceImage|endswith:
      - \powershell.exe
      - \pwsh.exe
  condition: selection and (host or not installed) and not started
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 10
        event_data:
          SourceImage: C:\Users\Public\u.exe
          TargetImage: C:\Windows\System32\svchost.exe
          GrantedAccess: '0x1f3fff'
          CallTrace: C:\Windows\System32\ntdll.dll+9c|UNKNOWN(01D2)
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 10
        event_data:
          SourceImage: C:\Users\Public\u.exe
          TargetImage: C:\Windows\System32\svchost.exe
          GrantedAccess: '0x1000'
          CallTrace: C:\Windows\System32\ntdll.dll+9c|UNKNOWN(01D2)
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 10
        event_data:
          SourceImage: C:\Users\Public\u.exe
          TargetImage: C:\Windows\System32\svchost.exe
          GrantedAccess: '0x1f3fff'
          CallTrace: C:\Windows\System32\ntdll.dll+9c
