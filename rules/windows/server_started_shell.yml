title: Web or database server started a shell
id: aedaa0d5-88fb-4a95-8972-59539999121d
description: >-
  IIS, Tomcat or SQL Server started a shell, as happens through a web shell or xp_cmdshell.
level: high
tags: [attack.persistence, attack.t1505.003]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    ParentImage|re|i: \\(?:w3wp|httpd|php-cgi|tomcat\d*|sqlservr)\.exe$
    Image|endswith:
      - \cmd.exe
      - \powershell.exe
      - \pwsh.exe
      - \wscript.exe
      - \cscript.exe
      - \mshta.exe
      - \whoami.exe
  condition: selection
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 1
        event_data:
          ParentImage: C:\Windows\System32\inetsrv\w3wp.exe
          Image: C:\Windows\System32\cmd.exe
          CommandLine: C:\Windows\System32\cmd.exe
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 1
        event_data:
          ParentImage: C:\Windows\System32\inetsrv\w3wp.exe
          Image: C:\Windows\Microsoft.NET\csc.exe
          CommandLine: C:\Windows\Microsoft.NET\csc.exe
