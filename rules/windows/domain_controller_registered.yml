title: Machine registered as a domain controller
id: 0989a89c-f84f-47fb-a7f2-d13d827d1e87
description: >-
  A user's account registered a machine as a domain controller. Unless one is being promoted, this
  is DCShadow, which pushes changes that are not logged.
level: high
tags: [attack.defense-evasion, attack.t1207]
logsource:
  product: windows
  service: security
detection:
  as_object:
    EventID: 5137
    ObjectClass: [server, nTDSDSA]
  as_child:
    EventID: 4662
    AccessMask: '0x1'
    Properties|contains:
      - bf967a92-0de6-11d0-a285-00aa003049e2
      - f0f8ffab-1191-11d0-a060-00aa006c33ed
  as_service:
    EventID: 4742
    ServicePrincipalNames|re|i: (?:^|\s)gc/|e3514235-4b06-11d1-ab04-00c04fc2dcd2/
  filter:
    SubjectUserName|endswith: $
  condition: 1 of as_* and not filter
examples:
  match:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 5137
        event_data:
          ObjectClass: server
          ObjectDN: CN=PC1,CN=Servers,CN=HQ,CN=Sites,CN=Configuration,DC=corp
          SubjectUserName: ana
  miss:
    - host.name: pc1
      winlog:
        channel: Security
        event_id: 5137
        event_data:
          ObjectClass: user
          ObjectDN: CN=PC1,CN=Servers,CN=HQ,CN=Sites,CN=Configuration,DC=corp
          SubjectUserName: ana
