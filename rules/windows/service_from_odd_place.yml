title: Service that runs a script host or a dropped file
id: b1d94b60-e167-41f7-a379-81484f390fba
description: >-
  A service was set to run a script host, or a file on a share, in a temporary folder or directly
  in the Windows folder, where remote execution leaves it.
level: medium
tags: [attack.persistence, attack.execution, attack.t1543.003, attack.t1569.002]
logsource:
  product: windows
detection:
  installed:
    EventID: 7045
    ImagePath|re|i:
      - \b(?:cmd|powershell|pwsh|mshta|wscript|cscript|rundll32|regsvr32|msbuild|certutil|bitsadmin)\b|%comspec%
      - \\(?:users\\public|temp|tmp|downloads|desktop|perflogs|\$recycle\.bin|windows\\tasks)\\|%(?:temp|tmp|public)%
      - \\(?:programdata|appdata\\(?:roaming|local))\\[^\\]+\.(?:exe|dll|bat|cmd|ps1|vbs|js|hta)\b
      - ^"?\\\\[\w.-]+\\
      - ^"?(?:%systemroot%|%windir%|[a-z]:\\windows)\\[^\\]+\.exe
  audited:
    EventID: 4697
    ServiceFileName|re|i:
      - \b(?:cmd|powershell|pwsh|mshta|wscript|cscript|rundll32|regsvr32|msbuild|certutil|bitsadmin)\b|%comspec%
      - \\(?:users\\public|temp|tmp|downloads|desktop|perflogs|\$recycle\.bin|windows\\tasks)\\|%(?:temp|tmp|public)%
      - \\(?:programdata|appdata\\(?:roaming|local))\\[^\\]+\.(?:exe|dll|bat|cmd|ps1|vbs|js|hta)\b
      - ^"?\\\\[\w.-]+\\
      - ^"?(?:%systemroot%|%windir%|[a-z]:\\windows)\\[^\\]+\.exe
  registry:
    EventID: 13
    TargetObject|re|i: \\services\\[^\\]+\\(?:imagepath|failurecommand|parameters\\servicedll)$
    Details|re|i:
      - \b(?:cmd|powershell|pwsh|mshta|wscript|cscript|rundll32|regsvr32|msbuild|certutil|bitsadmin)\b|%comspec%
      - \\(?:users\\public|temp|tmp|downloads|desktop|perflogs|\$recycle\.bin|windows\\tasks)\\|%(?:temp|tmp|public)%
      - \\(?:programdata|appdata\\(?:roaming|local))\\[^\\]+\.(?:exe|dll|bat|cmd|ps1|vbs|js|hta)\b
      - ^"?\\\\[\w.-]+\\
      - ^"?(?:%systemroot%|%windir%|[a-z]:\\windows)\\[^\\]+\.exe
  filter:
    - ImagePath|re|i: \.sys$|\\windows\\sysmon(?:64a?)?\.exe$
    - ServiceFileName|re|i: \.sys$|\\windows\\sysmon(?:64a?)?\.exe$
    - Details|re|i: \.sys$|\\windows\\sysmon(?:64a?)?\.exe$
  condition: (installed or audited or registry) and not filter
examples:
  match:
    - host.name: pc1
      winlog:
        channel: System
        event_id: 7045
        event_data:
          ImagePath: '%SystemRoot%\kQzTb.exe'
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4697
        event_data:
          ServiceFileName: cmd.exe /c whoami
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKLM\System\CurrentControlSet\Services\a\FailureCommand
          Details: C:\Users\Public\u.exe
  miss:
    - host.name: pc1
      winlog:
        channel: System
        event_id: 7045
        event_data:
          ImagePath: C:\Program Files\App\app.exe
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKLM\System\CurrentControlSet\Services\a\ImagePath
          Details: C:\Program Files\App\app.exe
