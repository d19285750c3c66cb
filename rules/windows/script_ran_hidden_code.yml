title: PowerShell ran downloaded or decoded code
id: c52b1e1f-b04a-43ed-bf94-bb3f70c56fc6
description: >-
  A script ran text that it had just downloaded, decoded or assembled from character codes, or
  loaded a program from memory.
level: medium
tags: [attack.execution, attack.defense-evasion, attack.t1059.001, attack.t1027, attack.t1620]
logsource:
  product: windows
  category: ps_code
detection:
  selection:
    PowerShellCode|re|i:
      - (?:\biex|invoke-expression)\b[^\n;]*(?:downloadstring|frombase64string|invoke-webrequest|\biwr\b|deflatestream|gzipstream|-bxor)
      - (?:downloadstring|frombase64string|-bxor|\[char\[\]\])[^\n;]*\|\s*(?:iex|invoke-expression)\b
      - (?:assembly\]::load|scriptblock\]::create)\([^\n;]*(?:frombase64string|download(?:data|string))
      - \$(?:shellid|pshome|env:comspec)\[\d+[\],]|(?:\[char\]\s*\w+\s*\+\s*){6}
  condition: selection
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-PowerShell/Operational
        event_id: 4104
        event_data:
          ScriptBlockText: iex ([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String($a)))
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-PowerShell/Operational
        event_id: 4104
        event_data:
          ScriptBlockText: '[Convert]::FromBase64String($certificate)'
