title: Script or .NET code loaded by a trusted Windows program
id: 57038d7a-480e-4fc1-a9c5-72772ac763fb
description: >-
  A script host loaded .NET, or a signed Windows program loaded a script engine, to run code that
  an allow list would refuse.
level: medium
tags: [attack.defense-evasion, attack.t1218, attack.t1220]
logsource:
  product: windows
  category: image_load
detection:
  dotnet:
    Image|re|i: \\(?:mshta|wscript|wmic|notepad|spoolsv|werfault)\.exe$
    ImageLoaded|endswith:
      - \clr.dll
      - \mscorwks.dll
  scriptlet:
    Image|re|i: \\(?:regsvr32|cmstp|rundll32)\.exe$
    ImageLoaded|endswith: \scrobj.dll
  stylesheet:
    Image|endswith:
      - \wmic.exe
      - \msxsl.exe
    ImageLoaded|endswith: \jscript.dll
  condition: 1 of them
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 7
        event_data:
          Image: C:\Windows\System32\mshta.exe
          ImageLoaded: C:\Windows\Microsoft.NET\Framework\v4.0.30319\clr.dll
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 7
        event_data:
          Image: C:\Windows\System32\regsvr32.exe
          ImageLoaded: C:\Windows\System32\scrobj.dll
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 7
        event_data:
          Image: C:\Windows\System32\WindowsPowerShell\v1.0\powershell.exe
          ImageLoaded: C:\Windows\Microsoft.NET\Framework\v4.0.30319\clr.dll
