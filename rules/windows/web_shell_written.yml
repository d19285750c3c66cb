title: Web page written by a server or a shell
id: dfe3ecd2-66f0-4425-b525-ce2f7833f7cc
description: >-
  A web or database server, or a shell, wrote a page that the web server will run.
level: high
tags: [attack.persistence, attack.t1505.003]
logsource:
  product: windows
  category: file_event
detection:
  selection:
    Image|re|i: \\(?:w3wp|sqlservr|umworkerprocess|msexchange\w+|httpd|certutil)\.exe$
    TargetFilename|re|i: \.(?:aspx?|ashx|asmx|jsp)$
  filter:
    TargetFilename|contains: \Temporary ASP.NET Files\
  condition: selection and not filter
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 11
        event_data:
          Image: C:\Windows\System32\inetsrv\w3wp.exe
          TargetFilename: C:\inetpub\wwwroot\a.aspx
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 11
        event_data:
          Image: C:\Windows\System32\inetsrv\w3wp.exe
          TargetFilename: C:\inetpub\wwwroot\a.png
