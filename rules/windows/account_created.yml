title: Windows account created
id: d83df4fc-a522-434f-ac14-a07a697bb726
description: >-
  A new user account was created.
level: low
tags: [attack.persistence, attack.t1136]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4720
  condition: selection
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4720
        event_data:
          TargetUserName: helpdesk2
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4722
        event_data:
          TargetUserName: ana
