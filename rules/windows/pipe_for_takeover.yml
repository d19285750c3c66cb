title: Named pipe for a remote shell or for stealing a token
id: 26c04d99-9030-4c39-8b11-9aa905069b80
description: >-
  A named pipe carries a remote shell's input and output, imitates a system service's pipe to
  steal its token, or was created by a script host or a shell.
level: medium
tags: [attack.privilege-escalation, attack.lateral-movement, attack.t1134.001, attack.t1559, attack.t1021.002]
logsource:
  product: windows
detection:
  imitation:
    EventID: [17, 18]
    PipeName|re|i: .\\pipe\\(?:spoolss|srvsvc|epmapper|efsrpc)$
  streams:
    EventID: [17, 18]
    PipeName|re|i: -\d+-std(?:in|out|err)$|_std(?:in|out|err)\w*\d$
  share:
    EventID: 5145
    ShareName|endswith: IPC$
    RelativeTargetName|re|i: -\d+-std(?:in|out|err)$|_std(?:in|out|err)\w*\d$
  created:
    EventID: 17
    Image|endswith:
      - \powershell.exe
      - \pwsh.exe
      - \wscript.exe
      - \cscript.exe
      - \mshta.exe
      - \rundll32.exe
      - \regsvr32.exe
  usual:
    PipeName|re|i: pshost|anonymous|dotnet-diagnostic|clr-debug|^\\?(?:local\\)?mojo
  condition: imitation or streams or share or (created and not usual)
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 17
        event_data:
          PipeName: \x\pipe\spoolss
          Image: C:\Users\Public\u.exe
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 5145
        event_data:
          ShareName: \\*\IPC$
          RelativeTargetName: svc-PC2-412-stdin
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 17
        event_data:
          PipeName: \PSHost.1.2.DefaultAppDomain.powershell
          Image: C:\Windows\System32\WindowsPowerShell\v1.0\powershell.exe
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 17
        event_data:
          PipeName: \spoolss
          Image: C:\Windows\System32\spoolsv.exe
