title: Account added to an administrators' group
id: e53b6648-a1e4-4052-9bed-638f79cb3084
description: >-
  An account joined a group whose members can become root.
level: medium
tags: [attack.privilege-escalation, attack.persistence, attack.t1098.007]
logsource:
  product: linux
  service: auth
detection:
  selection:
    event.action: group_joined
    group.name:
      - sudo
      - wheel
      - admin
      - root
  condition: selection
examples:
  match:
    - 'Mar  2 10:00:00 web01 usermod[9]: add ''sysupd'' to group ''sudo'''
  miss:
    - 'Mar  2 10:00:00 web01 usermod[9]: add ''ana'' to group ''audio'''
