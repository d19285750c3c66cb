title: Thread started in another process
id: ebb6a4b7-0ad6-417c-944c-032f67a69c86
description: >-
  A script host, an Office program or a program outside the system and program folders started a
  thread in another process, or a Windows program started one in LSASS at code that has no file.
level: high
tags: [attack.defense-evasion, attack.privilege-escalation, attack.t1055]
logsource:
  product: windows
  category: create_remote_thread
detection:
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
    SourceImage|re|i:
      - ^[a-z]:\\(?:program files|windows\\(?:system32|syswow64|winsxs|ccm|sysmon|servicing)|programdata\\microsoft\\windows defender)
      - ^(?:system|<unknown process>)$
  lsass:
    TargetImage|endswith: \lsass.exe
    StartModule:
      - null
      - ''
      - '-'
    SourceImage|contains: \Windows\S
  console:
    StartFunction:
      - CtrlRoutine
      - DbgUiRemoteBreakin
      - RtlpQueryProcessDebugInformationRemote
  condition: (host or not installed or lsass) and not console
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 8
        event_data:
          SourceImage: C:\Users\Public\u.exe
          TargetImage: C:\Windows\System32\notepad.exe
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 8
        event_data:
          SourceImage: C:\Windows\System32\csrss.exe
          TargetImage: C:\Windows\System32\cmd.exe
