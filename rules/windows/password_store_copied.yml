title: Windows password store copied
id: 7b0ea595-b21a-459f-ab45-c567dc492606
description: >-
  A command exported the registry hives or the domain database that hold password hashes.
level: high
tags: [attack.credential-access, attack.t1003.002, attack.t1003.003]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    CommandLine|re|i:
      - reg(?:\.exe)?"?\s+(?:save|export)\s+"?hk\w+\\(?:sam|security)\b
      - ntdsutil.*create\s+full
      - (?:copy|esentutl).*\\ntds\.dit
  condition: selection
examples:
  match:
    - host.os.type: windows
      process.command_line: reg save HKLM\SAM s.hiv
  miss:
    - host.os.type: windows
      process.command_line: reg save HKLM\SOFTWARE\Acme a.hiv
