title: Account added itself to a group
id: 2abefd47-4090-4b0a-8216-435ed87585f0
description: >-
  An account made itself a member of a security group, as it can after taking control of the
  group's permissions.
level: medium
tags: [attack.privilege-escalation, attack.t1098.007]
logsource:
  product: windows
  service: security
detection:
  selection:
    EventID: [4728, 4756]
    MemberSid|fieldref: SubjectUserSid
  condition: 1 of them
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4728
        event_data:
          MemberSid: S-1-5-21-1-1105
          SubjectUserSid: S-1-5-21-1-1105
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 4728
        event_data:
          MemberSid: S-1-5-21-1-1106
          SubjectUserSid: S-1-5-21-1-1105
