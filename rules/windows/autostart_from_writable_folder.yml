title: Autostart of a script or a file in a writable folder
id: 8a39df19-021a-46eb-938b-ec23accc5954
description: >-
  A scheduled task, service or Run key was pointed at a script host, or at a folder that any user
  can write to.
level: medium
tags: [attack.persistence, attack.t1053.005, attack.t1547.001]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    CommandLine|re|i:
      - (?:schtasks.*/create|\bsc(?:\.exe)?"?\s.*create|reg(?:\.exe)?"?\s+add.*currentversion\\run).*(?:\\users\\public\\|\\temp\\|mshta|wscript|powershell\S*\s.*-(?:enc|w\w*\s+h))
  condition: selection
examples:
  match:
    - host.os.type: windows
      process.command_line: schtasks /create /tn u /sc minute /tr C:\Users\Public\u.exe
  miss:
    - host.os.type: windows
      process.command_line: schtasks /create /tn u /sc daily /tr "C:\Program Files\App\u.exe"
