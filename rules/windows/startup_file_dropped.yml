title: Program or script dropped where it starts by itself
id: 74827dc4-86cd-48eb-b86d-74c9aacd2e19
description: >-
  A script or a program was written to a Startup folder, or a script host put a shortcut there.
level: medium
tags: [attack.persistence, attack.t1547.001]
logsource:
  product: windows
  category: file_event
detection:
  folder:
    TargetFilename|contains: \Programs\Startup\
  code:
    TargetFilename|re|i: \.(?:exe|dll|scr|bat|cmd|ps1|vb[se]|jse?|hta|wsf)$
  writer:
    Image|endswith:
      - \powershell.exe
      - \pwsh.exe
      - \wscript.exe
      - \cscript.exe
      - \mshta.exe
      - \rundll32.exe
      - \regsvr32.exe
      - \msbuild.exe
      - \winword.exe
      - \excel.exe
      - \powerpnt.exe
      - \cmd.exe
  condition: folder and (code or writer)
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 11
        event_data:
          Image: C:\Windows\System32\WindowsPowerShell\v1.0\powershell.exe
          TargetFilename: C:\Users\ana\AppData\Roaming\Microsoft\Windows\Start Menu\Programs\Startup\u.vbs
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 11
        event_data:
          Image: C:\Program Files\App\app.exe
          TargetFilename: C:\ProgramData\Microsoft\Windows\Start Menu\Programs\Startup\App.lnk
