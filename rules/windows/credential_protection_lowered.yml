title: Protection of credentials lowered
id: 153aea1d-5bf3-4077-a233-34bdaf3bb289
description: >-
  A registry change makes Windows keep passwords in clear text, leave LSASS unprotected, or accept
  weaker proof of identity.
level: high
tags: [attack.credential-access, attack.defense-evasion, attack.t1112, attack.t1003.001]
logsource:
  product: windows
  category: registry_set
detection:
  turned_on:
    TargetObject|re|i: \\(?:uselogoncredential|dsrmadminlogonbehavior|disablepasswordchange|refusepasswordchange)$
    Details:
      - DWORD (0x00000001)
      - DWORD (0x00000002)
  turned_off:
    TargetObject|re|i: \\lsa\\(?:runasppl|lsacfgflags|nolmhash|disablerestrictedadmin|lmcompatibilitylevel)$
    Details: DWORD (0x00000000)
  dump:
    TargetObject|re|i: \\(?:silentprocessexit|localdumps)\\lsass\.exe
  policy:
    Image: C:\Windows\System32\svchost.exe
  condition: (1 of turned_* or dump) and not policy
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKLM\System\CurrentControlSet\Control\SecurityProviders\WDigest\UseLogonCredential
          Details: DWORD (0x00000001)
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKLM\System\CurrentControlSet\Control\Lsa\RunAsPPL
          Details: DWORD (0x00000001)
