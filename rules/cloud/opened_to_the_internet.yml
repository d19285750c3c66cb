title: Remote access or a database opened to the internet
id: 4521b306-2290-46dc-8fc5-2cc20ca7e086
description: >-
  A firewall rule now lets every address reach SSH, remote desktop or a database, or a guard against
  public access was removed.
level: medium
tags: [attack.defense-evasion, attack.t1562.007]
logsource:
  category: cloud_change
detection:
  group:
    logwarden.action: AuthorizeSecurityGroupIngress
    requestParameters|contains: [0.0.0.0/0, '::/0']
    requestParameters|re: '(?:fromPort=(?:\[[\d, ]*)?\b(?:0|22|23|445|1433|2375|3306|3389|5432|5985|6379|9200|27017)|ipProtocol=-1)\b'
  database_group:
    logwarden.action: AuthorizeDBSecurityGroupIngress
    requestParameters|contains: 0.0.0.0/0
  database:
    logwarden.action: [ModifyDBInstance, RestoreDBInstance*, CreateDBInstance]
    requestParameters.publiclyAccessible: true
  guard:
    logwarden.action: [DeleteAccountPublicAccessBlock, DisableSnapshotBlockPublicAccess, DisableImageBlockPublicAccess]
  azure:
    logwarden.action: Microsoft.Network/networkSecurityGroups/*write
    properties.requestbody|re|i|all:
      - '"sourceAddressPrefix"\s*:\s*"(?:\*|Internet|0\.0\.0\.0/0)"'
      - '"destinationPortRange"\s*:\s*"(?:22|3389)"'
      - '"access"\s*:\s*"Allow"'
  condition: group or 1 of database* or guard or azure
examples:
  match:
    - {eventSource: ec2.amazonaws.com, eventName: AuthorizeSecurityGroupIngress, requestParameters: {cidrIp: 0.0.0.0/0, fromPort: 22}}
  miss:
    - {eventSource: ec2.amazonaws.com, eventName: AuthorizeSecurityGroupIngress, requestParameters: {cidrIp: 0.0.0.0/0, fromPort: 443}}
    - {eventSource: ec2.amazonaws.com, eventName: AuthorizeSecurityGroupIngress, requestParameters: {cidrIp: 10.0.0.0/8, fromPort: 22}}
