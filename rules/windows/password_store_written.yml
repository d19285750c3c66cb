title: Copy of a password store written
id: 240add24-2ac5-4b65-946a-7746e5b6e96f
description: >-
  A copy of the domain's database, of a registry hive with password hashes or of a Kerberos ticket
  was written outside its usual place.
level: high
tags: [attack.credential-access, attack.t1003.002, attack.t1003.003]
logsource:
  product: windows
detection:
  database:
    Channel: Application
    EventID: 325
    Data|endswith: ntds.dit
  file:
    EventID: 11
    TargetFilename|re|i: \\(?:ntds\.dit|(?:sam|security)\.(?:hive?|save|bak|dmp)|temp\\sam)$|\.kirbi$
  filter:
    - Data|endswith: \NTDS\ntds.dit
    - TargetFilename|re|i: \\(?:ntds|winsxs|system32)\\
  condition: (database or file) and not filter
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Application
        event_id: 325
        event_data:
          param1: NTDS
          param5: C:\a\Active Directory\ntds.dit
    - host.name: pc1
      winlog:
        channel: Microsoft-Windows-Sysmon/Operational
        event_id: 11
        event_data:
          TargetFilename: C:\a\sam.hive
  miss:
    - host.name: pc1
      winlog:
        channel: Application
        event_id: 325
        event_data:
          param1: NTDS
          param5: C:\Windows\NTDS\ntds.dit
