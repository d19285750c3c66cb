title: LSASS memory opened by an unusual program
id: cce456e7-09c1-42ef-9a5e-50432955f6c9
description: >-
  A program outside the system and program folders, or a script host, opened LSASS with the right
  to read its memory.
level: high
tags: [attack.credential-access, attack.t1003.001]
logsource:
  product: windows
  category: process_access
detection:
  selection:
    TargetImage|endswith: \lsass.exe
    GrantedAccess:
      - '0x1010'
      - '0x1410'
      - '0x1438'
      - '0x143a'
      - '0x1fffff'
  script_host:
    SourceImage|endswith:
      - \powershell.exe
      - \rundll32.exe
      - \regsvr32.exe
  installed:
    SourceImage|startswith:
      - C:\Windows\System32\
      - C:\Windows\SysWOW64\
      - C:\Windows\Sysmon
      - C:\Program Files
      - C:\ProgramData\Microsoft\Windows Defender\
  condition: selection and (script_host or not installed)
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 10
        event_data:
          SourceImage: C:\Users\ana\a.exe
          TargetImage: C:\Windows\system32\lsass.exe
          GrantedAccess: '0x1010'
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 10
        event_data:
          SourceImage: C:\Windows\system32\svchost.exe
          TargetImage: C:\Windows\system32\lsass.exe
          GrantedAccess: '0x1410'
