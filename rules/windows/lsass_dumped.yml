title: Credentials dumped from LSASS
id: 24f8fdd5-9784-4204-a819-09e74532ddc4
description: >-
  A command saved the memory of the process that holds the passwords of everyone logged on.
level: high
tags: [attack.credential-access, attack.t1003.001]
logsource:
  product: windows
  category: process_creation
detection:
  selection:
    CommandLine|re|i:
      - comsvcs(?:\.dll)?[\s,"]+(?:minidump|#\+?0*24)
      - \s[-/]m[am]\s+"?lsass
      - 'sekurlsa::'
      - lsass\S*\.dmp
  condition: selection
examples:
  match:
    - host.os.type: windows
      process.command_line: rundll32 comsvcs.dll,MiniDump 672 a.bin full
    - host.os.type: windows
      process.command_line: pd.exe -ma lsass.exe a
  miss:
    - host.os.type: windows
      process.command_line: C:\Windows\system32\lsass.exe
