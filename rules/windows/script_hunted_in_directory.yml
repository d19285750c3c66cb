title: PowerShell searched the directory for weak accounts
id: 0695ad8a-418a-4c19-9c82-cd3783aea7e1
description: >-
  A script searched Active Directory for accounts whose tickets can be cracked, or that may
  impersonate others.
level: medium
tags: [attack.discovery, attack.t1087.002]
logsource:
  product: windows
  category: ps_code
detection:
  selection:
    PowerShellCode|re|i:
      - \(serviceprincipalname=\*\)|\(admincount=1\)|803:=(?:4194304|524288|16777216)\b
      - get-ad(?:user|computer|object)\s.*-filter.*(?:doesnotrequirepreauth|trustedfordelegation|serviceprincipalname\s+-(?:ne|like))
  condition: selection
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-PowerShell/Operational
        event_id: 4104
        event_data:
          ScriptBlockText: $s.Filter = '(&(objectCategory=user)(servicePrincipalName=*))'
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-PowerShell/Operational
        event_id: 4104
        event_data:
          ScriptBlockText: Get-ADUser ana
