title: Program's creation time changed by a script
id: cc868da7-d832-43eb-b986-cf6b084281f4
description: >-
  A script host or a program in a shared folder changed when a program seems to have been created,
  so that it blends in.
level: medium
tags: [attack.defense-evasion, attack.t1070.006]
logsource:
  product: windows
  category: file_change
detection:
  selection:
    Image|re|i: \\(?:powershell|pwsh|wscript|cscript|mshta)\.exe$|\\users\\public\\
    TargetFilename|re|i: ^[a-z]:\\(?:windows\\(?:sys\w+\\)?|users\\public\\|programdata\\)[^\\]+\.(?:exe|dll|sys)$|\.aspx$
  condition: selection
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 2
        event_data:
          Image: C:\Windows\System32\WindowsPowerShell\v1.0\powershell.exe
          TargetFilename: C:\Windows\u.exe
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 2
        event_data:
          Image: C:\Windows\System32\msiexec.exe
          TargetFilename: C:\Windows\u.exe
