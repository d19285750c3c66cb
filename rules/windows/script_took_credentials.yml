title: PowerShell went after credentials
id: 58e4418b-db58-44b9-9882-8e829910e659
description: >-
  A script dumps a process, asks for tickets to crack, or reads the passwords that Windows, Group
  Policy or a browser has stored.
level: high
tags: [attack.credential-access, attack.t1003.001, attack.t1558.003, attack.t1555, attack.t1552.006]
logsource:
  product: windows
  category: ps_code
detection:
  selection:
    PowerShellCode|re|i:
      - 'minidumpwritedump|comsvcs(?:\.dll)?\W+(?:minidump|#24)|sekurlsa::|lsadump::'
      - kerberosrequestorsecuritytoken
      - (?s)passwordvault.*retrieve(?:all|password)|sysvol.*cpassword
      - \\user data\\.*login data|\\windows\\ntds\\ntds\.dit|shadowcopy.*\\config\\sam\b
  condition: selection
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-PowerShell/Operational
        event_id: 4104
        event_data:
          ScriptBlockText: New-Object IdentityModel.Tokens.KerberosRequestorSecurityToken $spn
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-PowerShell/Operational
        event_id: 4104
        event_data:
          ScriptBlockText: Get-Credential
