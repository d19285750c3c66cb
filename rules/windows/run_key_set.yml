title: Run key pointed at a script host or a dropped file
id: 1b364bfe-f124-46e6-a7f4-396b857189df
description: >-
  A key that starts programs at logon was pointed at a script, at a file in a temporary or shared
  folder, or was written by a script host.
level: medium
tags: [attack.persistence, attack.t1547.001]
logsource:
  product: windows
  category: registry_set
detection:
  key:
    TargetObject|re|i: \\currentversion\\(?:policies\\explorer\\)?run(?:once(?:ex)?|services)?\\
  target:
    Details|re|i:
      - \b(?:powershell|pwsh|mshta|wscript|cscript|regsvr32)\b|\.(?:vbs|js|hta|ps1|bat)\b
      - \\(?:users\\public|temp|tmp|downloads|desktop|perflogs|\$recycle\.bin|windows\\tasks)\\|%(?:temp|tmp|public)%
      - \\(?:programdata|appdata\\(?:roaming|local))\\[^\\]+\.(?:exe|dll|bat|cmd|ps1|vbs|js|hta)\b
  writer:
    Image|endswith:
      - \powershell.exe
      - \pwsh.exe
      - \wscript.exe
      - \cscript.exe
      - \mshta.exe
      - \winword.exe
      - \excel.exe
      - \powerpnt.exe
      - \reg.exe
  cleanup:
    TargetObject|contains: \RunOnce
    Details|re|i: /c (?:del|rmdir|rd) [^&|]*$
  condition: key and (target or writer) and not cleanup
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKLM\SOFTWARE\Microsoft\Windows\CurrentVersion\Run\u
          Details: C:\Users\Public\u.exe
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Program Files\App\app.exe
          TargetObject: HKLM\SOFTWARE\Microsoft\Windows\CurrentVersion\Run\u
          Details: C:\Program Files\App\app.exe
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Program Files\App\app.exe
          TargetObject: HKLM\SOFTWARE\Microsoft\Windows\CurrentVersion\RunOnce\u
          Details: cmd.exe /q /c del /q "C:\Temp\a.exe"
