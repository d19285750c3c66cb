title: Local account edited behind Windows' back
id: 0c71ef2d-80de-4911-9675-479ab7d3a4f5
description: >-
  A program other than LSASS wrote to the local accounts in the registry, as to give one the
  administrator's identifier, or an account was named so that lists hide it.
level: high
tags: [attack.persistence, attack.t1098, attack.t1564.002]
logsource:
  product: windows
  category: registry_event
detection:
  written:
    EventID: 13
    TargetObject|startswith: HKLM\SAM\SAM\Domains\Account\Users
  hidden:
    TargetObject|re|i: \\sam\\domains\\account\\users\\names\\[^\\]+\$(?:\\|$)
  lsass:
    Image: C:\Windows\System32\lsass.exe
  condition: hidden or (written and not lsass)
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\reg.exe
          TargetObject: HKLM\SAM\SAM\Domains\Account\Users\000001F5\F
          Details: Binary Data
  miss:
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 13
        event_data:
          Image: C:\Windows\System32\lsass.exe
          TargetObject: HKLM\SAM\SAM\Domains\Account\Users\000001F5\F
          Details: Binary Data
