title: Key to the password hashes read or opened up
id: 89b454da-9529-47f1-8beb-363fa72f0ec8
description: >-
  A program read the registry keys that decrypt the local password hashes, or their permissions
  changed so that they can be read from another machine.
level: high
tags: [attack.credential-access, attack.t1003.002, attack.t1003.004]
logsource:
  product: windows
  service: security
detection:
  keys:
    ObjectName|re|i: \\control\\lsa\\(?:jd|skew1|gbg|data)$|^\\registry\\machine\\(?:security|sam\\sam\\domains\\account)$|\\securepipeservers\\winreg$
  permissions:
    EventID: 4670
  read:
    EventID: [4656, 4663]
    ObjectName|contains:
      - \Lsa\
      - \SAM\
  installed:
    ProcessName|re|i: ^[a-z]:\\(?:program files|windows\\(?:system32|syswow64|winsxs|ccm|sysmon|servicing)|programdata\\microsoft\\windows defender)
  condition: keys and (permissions or (read and not installed))
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4663
        event_data:
          ObjectType: Key
          ObjectName: \REGISTRY\MACHINE\SYSTEM\ControlSet001\Control\Lsa\JD
          ProcessName: C:\Users\Public\u.exe
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4663
        event_data:
          ObjectType: Key
          ObjectName: \REGISTRY\MACHINE\SYSTEM\ControlSet001\Control\Lsa\JD
          ProcessName: C:\Windows\System32\lsass.exe
