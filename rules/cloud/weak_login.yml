title: Weak login on a new network
id: bfca2aa4-1ed6-4247-b338-14d09056c137
description: >-
  From a network that the account had not used, a password alone opened the AWS console, or a
  script, an old mail protocol or a device code opened a Microsoft account. Phishers ask for such codes.
level: medium
tags: [attack.initial-access, attack.t1078.004]
logsource:
  category: login
detection:
  selection:
    logwarden.first: new_network
  weak_aws:
    logwarden.signals: new_address
    userIdentity.type: IAMUser
    additionalEventData.MFAUsed: 'No'
  weak_microsoft:
    event.dataset: [o365.audit, azure.signinlogs]
    user.email|exists: true
    user_agent.original|re|i: WindowsPowerShell/|^python-|^curl/|^go-http-client|^axios/|^BAV2ROPC
  filter:
    properties.authenticationRequirement: multiFactorAuthentication
  device_code:
    - properties.authenticationProtocol: deviceCode
    - RequestType: 'Cmsi:Cmsi'
  condition: selection and ((1 of weak_* and not filter) or device_code)
examples:
  match:
    - - &console
        eventTime: '2026-03-02T10:00:00Z'
        eventSource: signin.amazonaws.com
        eventName: ConsoleLogin
        sourceIPAddress: 198.51.100.7
        userIdentity: {type: IAMUser, userName: ana}
        additionalEventData.MFAUsed: 'No'
      - &elsewhere {<<: *console, eventTime: '2026-03-05T10:00:00Z', sourceIPAddress: 203.0.113.9}
    - {status.errorCode: 0, userPrincipalName: ana@corp.example, ipAddress: 203.0.113.9, authenticationProtocol: deviceCode}
  miss:
    - *console
    - {<<: *elsewhere, additionalEventData.MFAUsed: 'Yes'}
