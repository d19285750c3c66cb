title: LSASS memory read or dumped
id: b4614892-6262-42da-a402-e3cb29ecaf8c
description: >-
  A program read LSASS through a dump library or an audited handle, or wrote a dump of it. That
  memory holds the credentials of everyone who is logged on.
level: high
tags: [attack.credential-access, attack.t1003.001]
logsource:
  product: windows
detection:
  library:
    EventID: 10
    TargetImage|endswith: \lsass.exe
    CallTrace|re|i: dbg(?:core|help)\.dll|comsvcs\.dll
  file:
    EventID: 11
    TargetFilename|re|i: \\lsass[^\\]*\.(?:dmp|dump|zip)$
  audited:
    EventID: [4656, 4663]
    ObjectName|endswith: \lsass.exe
    ObjectType: Process
    AccessMask|re|i: '[13579bdf][0-9a-f]$'
  opened:
    EventID: 10
    TargetImage|endswith: \lsass.exe
    GrantedAccess|re|i: ^0x(?:1f[0-3]fff|1?0?40|1418|147a)$
  tool:
    ProcessName|endswith:
      - \powershell.exe
      - \pwsh.exe
      - \wscript.exe
      - \cscript.exe
      - \mshta.exe
      - \rundll32.exe
      - \regsvr32.exe
      - \msbuild.exe
      - \taskmgr.exe
  installed:
    ProcessName|re|i: ^[a-z]:\\(?:program files|windows\\(?:system32|syswow64|winsxs|ccm|sysmon|servicing)|programdata\\microsoft\\windows defender)
  condition: library or file or ((audited or opened) and (tool or not installed))
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4663
        event_data:
          ObjectType: Process
          ObjectName: \Device\HarddiskVolume2\Windows\System32\lsass.exe
          AccessList: '%%4484'
          ProcessName: C:\Windows\System32\Taskmgr.exe
          AccessMask: '0x10'
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 10
        event_data:
          TargetImage: C:\Windows\System32\lsass.exe
          CallTrace: C:\Windows\System32\dbgcore.DLL+9
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 11
        event_data:
          TargetFilename: C:\a\lsass.dmp
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4663
        event_data:
          ObjectType: Process
          ObjectName: \Device\HarddiskVolume2\Windows\System32\lsass.exe
          AccessList: '%%4484'
          ProcessName: C:\Windows\System32\wbem\WmiPrvSE.exe
          AccessMask: '0x10'
