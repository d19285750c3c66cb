title: Hostile PowerShell script
id: 11bd8e5c-f802-473e-b0a2-7d46ae816f69
description: >-
  A script block disables malware scanning, runs a download, opens a remote shell or calls a known attack module.
level: high
tags: [attack.execution, attack.t1059.001]
logsource:
  product: windows
  category: ps_script
detection:
  selection:
    ScriptBlockText|re|i:
      - automation\.amsiutils|amsiinitfailed
      - invoke-(?:mimikatz|kerberoast|bloodhound|shellcode|reflectivepeinjection)
      - (?s)sockets\.tcpclient.*getstream.*\b(?:iex|invoke-expression)\b
      - (?:\biex|invoke-expression)[\s(]+new-object\s+(?:system\.)?net\.webclient
  condition: selection
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-PowerShell/Operational
        event_id: 4104
        event_data:
          ScriptBlockText: '[Ref].Assembly.GetType(''System.Management.Automation.AmsiUtils'')'
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-PowerShell/Operational
        event_id: 4104
        event_data:
          ScriptBlockText: Get-Process | Sort CPU
