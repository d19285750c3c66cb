title: Security setting turned off in the registry
id: b484f21c-c9b1-47e2-9d74-f634c3defd8b
description: >-
  User Account Control, the firewall, macro warnings or Remote Desktop's safeguards were turned
  off, and not by Group Policy.
level: medium
tags: [attack.defense-evasion, attack.t1112, attack.t1562.001]
logsource:
  product: windows
  category: registry_set
detection:
  turned_off:
    TargetObject|re|i: \\(?:enablelua|consentpromptbehavioradmin|enablefirewall|fdenytsconnections|rdp-tcp\\userauthentication|specialaccounts\\userlist\\.+)$
    Details: DWORD (0x00000000)
  turned_on:
    TargetObject|re|i: \\(?:localaccounttokenfilterpolicy|alwaysinstallelevated|accessvbom|vbawarnings|protectedview\\disable\w+)$
    Details: DWORD (0x00000001)
  turned_open:
    TargetObject|re|i: \\terminal services\\shadow$|\\rdp-tcp\\portnumber$|\\nullsessionpipes$
  policy:
    Image: C:\Windows\System32\svchost.exe
  condition: 1 of turned_* and not policy
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKLM\SOFTWARE\Microsoft\Windows\CurrentVersion\Policies\System\EnableLUA
          Details: DWORD (0x00000000)
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\svchost.exe
          TargetObject: HKLM\SOFTWARE\Microsoft\Windows\CurrentVersion\Policies\System\EnableLUA
          Details: DWORD (0x00000000)
