title: Password hashes replicated from the directory
id: d3f12a0f-2bfa-4f5b-8374-0e628c918432
description: >-
  An account that is not a domain controller asked for the directory's secrets, which is the
  DCSync attack.
level: critical
tags: [attack.credential-access, attack.t1003.006]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: 4662
    Properties|contains: 1131f6ad-9c07-11d1-f79f-00c04fc2dcd2
  filter:
    SubjectUserName:
      - '*$'
      - MSOL_*
  condition: selection and not filter
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4662
        event_data:
          SubjectUserName: ana
          Properties: '{1131f6ad-9c07-11d1-f79f-00c04fc2dcd2}'
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4662
        event_data:
          SubjectUserName: DC2$
          Properties: '{1131f6ad-9c07-11d1-f79f-00c04fc2dcd2}'
