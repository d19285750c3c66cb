title: Program copied to an administrative share
id: 1604dc0c-b391-407a-9af1-2427580b2076
description: >-
  An account wrote a program or a script to another machine's administrative share, or a machine
  wrote to its own, as remote shells do to return their output.
level: medium
tags: [attack.lateral-movement, attack.t1021.002, attack.t1570]
logsource:
  product: windows
  service: security
detection:
  write:
    EventID: 5145
    ShareName|re|i: \\(?:admin|[a-z])\$$
    AccessMask|re|i: '[2367abef]$'
  code:
    RelativeTargetName|re|i: \.(?:exe|dll|sys|bat|cmd|ps1|vbs|hta|scr)$
  loopback:
    IpAddress:
      - 127.0.0.1
      - ::1
  machine:
    SubjectUserName|endswith: $
  condition: write and (loopback or (code and not machine))
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 5145
        event_data:
          SubjectUserName: ana
          IpAddress: 10.0.0.9
          ShareName: \\*\ADMIN$
          RelativeTargetName: u.exe
          AccessMask: '0x2'
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 5145
        event_data:
          SubjectUserName: ana
          IpAddress: 10.0.0.9
          ShareName: \\*\ADMIN$
          RelativeTargetName: u.exe
          AccessMask: '0x1'
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 5145
        event_data:
          SubjectUserName: SCCM$
          IpAddress: 10.0.0.9
          ShareName: \\*\ADMIN$
          RelativeTargetName: ccmsetup.exe
          AccessMask: '0x2'
