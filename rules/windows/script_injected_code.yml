title: PowerShell injected code or logged keys
id: 3ad21cb3-a812-482e-9a2b-dcac1245e059
description: >-
  A script calls the Windows functions that put code into memory and run it, take another's token,
  or record keystrokes.
level: high
tags: [attack.defense-evasion, attack.collection, attack.t1055, attack.t1134.001, attack.t1056.001]
logsource:
  product: windows
  category: ps_code
detection:
  selection:
    PowerShellCode|re|i:
      - (?s)virtual(?:alloc|protect).*(?:create(?:remote)?thread|getdelegateforfunctionpointer|writeprocessmemory)
      - (?s)getdelegateforfunctionpointer.*virtual(?:alloc|protect)|amsiscanbuffer
      - (?s)duplicatetoken.*(?:impersonateloggedonuser|createprocesswithtoken|setthreadtoken)
      - getasynckeystate|(?s:namedpipe(?:server|client)stream.*(?:\biex\b|invoke-expression))
  condition: selection
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-PowerShell/Operational
        event_id: 4104
        event_data:
          ScriptBlockText: $k::VirtualAlloc(0,$n,0x3000,0x40); $k::CreateThread(0,0,$p,0,0,0)
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-PowerShell/Operational
        event_id: 4104
        event_data:
          ScriptBlockText: Add-Type -AssemblyName System.Web
