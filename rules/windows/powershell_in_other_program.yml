title: PowerShell loaded into a program that does not host it
id: 78af688e-4b3c-48eb-b957-d9b9bd2b0add
description: >-
  PowerShell's engine was loaded by a plain Windows program or by one in a temporary folder, which
  avoids the checks on powershell.exe.
level: medium
tags: [attack.execution, attack.defense-evasion, attack.t1059.001]
logsource:
  product: windows
  category: image_load
detection:
  selection:
    ImageLoaded|re|i: \\system\.management\.automation(?:\.ni)?\.dll$
    Image|re|i:
      - \\(?:notepad|rundll32|regsvr32|mshta|wscript|cscript|spoolsv|lsass|winlogon|werfault|installutil|regasm|winword)\.exe$
      - \\(?:users\\public|temp|tmp|downloads|desktop|perflogs|\$recycle\.bin|windows\\tasks)\\|%(?:temp|tmp|public)%
  condition: selection
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 7
        event_data:
          Image: C:\Windows\System32\notepad.exe
          ImageLoaded: C:\Windows\assembly\System.Management.Automation.ni.dll
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 7
        event_data:
          Image: C:\Windows\System32\WindowsPowerShell\v1.0\powershell.exe
          ImageLoaded: C:\Windows\assembly\System.Management.Automation.ni.dll
