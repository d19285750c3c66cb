title: Code registered to load with Windows
id: cd8d343c-9f4d-42e4-90be-31fa31e68013
description: >-
  A registry value now makes Winlogon, LSASS, the spooler, netsh or every program load other code.
  Installers seldom write these values.
level: medium
tags: [attack.persistence, attack.privilege-escalation, attack.t1547.002, attack.t1547.004, attack.t1547.005, attack.t1547.010, attack.t1546.007, attack.t1546.009, attack.t1546.010, attack.t1037.001, attack.t1574.012]
logsource:
  product: windows
  category: registry_set
detection:
  selection:
    TargetObject|re|i:
      - \\winlogon\\(?:shell|userinit|taskman|notify\\.*dllname)$
      - \\control\\lsa\\(?:osconfig\\)?(?:security|authentication|notification) packages$
      - \\appinit_dlls$|\\appcertdlls\\|\\session manager\\bootexecute$
      - \\currentversion\\windows\\(?:load|run)$|\\command processor\\autorun$
      - \\environment\\(?:userinitmprlogonscript|cor_profiler(?:_path)?)$
      - \\microsoft\\netsh\\[^\\]+$|\\print\\monitors\\[^\\]+\\driver$|\\timeproviders\\[^\\]+\\dllname$
      - \\(?:serverlevelplugindll|lsadbextpt|directoryserviceextpt|autodialdll)$
      - \\office test\\special\\perf|\\user shell folders\\(?:common )?startup$
      - \\appcompatflags\\installedsdb\\.*\\databasepath$
  filter_default:
    Details|re|i: ^(?:\(empty\)|explorer\.exe|c:\\windows\\system32\\userinit\.exe,?|autocheck autochk \*|.*\\start menu\\programs\\startup)$
  filter_installer:
    Image|re|i: ^c:\\(?:program files|windows\\(?:winsxs\\|system32\\(?:msiexec|poqexec|spoolsv|smss|lsass)\.exe))
  condition: selection and not 1 of filter_*
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion\Winlogon\Shell
          Details: explorer.exe, u.exe
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKLM\System\CurrentControlSet\Control\Lsa\Security Packages
          Details: Binary Data
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion\Winlogon\Shell
          Details: explorer.exe
