title: Guest or built-in account enabled
id: b03c72cf-c7f2-4f4d-9ca0-0264cbb1fb4f
description: >-
  Someone enabled an account that Windows ships disabled, and that few people watch.
level: medium
tags: [attack.persistence, attack.t1078.001]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4722
    TargetSid|re: -50[013]$
  filter:
    SubjectUserName|endswith: $
  condition: selection and not filter
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4722
        event_data:
          TargetSid: S-1-5-21-1-501
          SubjectUserName: ana
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4722
        event_data:
          TargetSid: S-1-5-21-1-1501
          SubjectUserName: ana
