title: Account's password made easier to steal
id: 0aef5bb0-67ce-4a89-ba4b-6762e60a3348
description: >-
  An account no longer needs a password or Kerberos pre-authentication, or now uses DES or a
  reversibly stored password.
level: medium
tags: [attack.persistence, attack.credential-access, attack.t1098, attack.t1558.004]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4738
    UserAccountControl|contains: ['2082', '2091', '2095', '2096']
  condition: 1 of them
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4738
        event_data:
          TargetUserName: bo
          UserAccountControl: '%%2096'
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4738
        event_data:
          TargetUserName: bo
          UserAccountControl: '%%2089'
