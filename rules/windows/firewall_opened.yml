title: Windows firewall turned off or opened to everything
id: 68a1ed98-bb7f-48e8-88bb-debfac90b30b
description: >-
  The firewall was turned off, or given a rule that lets in any address to any port or to a
  program in a temporary folder.
level: medium
tags: [attack.defense-evasion, attack.t1562.004]
logsource:
  product: windows
detection:
  audited:
    EventID: 4950
    SettingType|startswith: Enable Windows
    SettingValue: 'No'
  'off':
    EventID: [2003, 2082]
    SettingType: 1
    SettingValue: '00000000'
  script:
    EventID: [800, 4103, 4104]
    PowerShellCode|re|i: set-netfirewallprofile\b[^\n;|]*\s-enabled[\s:]+\W?(?:false|0)
  inbound:
    EventID: [2004, 2071, 2097]
    Direction: 1
    Action: 3
  dropped:
    ApplicationPath|re|i: \\(?:users\\public|windows\\temp|perflogs)\\
  any_protocol:
    Protocol: 256
    RemoteAddresses: \*
  scoped:
    - ApplicationPath|re: \w
    - ServiceName|re: \w
    - EmbeddedContext|re: \w
  condition: audited or off or script or (inbound and (dropped or (any_protocol and not scoped)))
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Windows Firewall With Advanced Security/Firewall
        event_id: 2003
        event_data:
          SettingType: '1'
          SettingValue: '00000000'
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Windows Firewall With Advanced Security/Firewall
        event_id: 2004
        event_data:
          Direction: '1'
          Action: '3'
          Protocol: '256'
          RemoteAddresses: '*'
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-PowerShell/Operational
        event_id: 4104
        event_data:
          ScriptBlockText: Set-NetFirewallProfile -All -Enabled False
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Windows Firewall With Advanced Security/Firewall
        event_id: 2004
        event_data:
          Direction: '1'
          Action: '3'
          Protocol: '256'
          RemoteAddresses: '*'
          ApplicationPath: C:\Program Files\App\app.exe
