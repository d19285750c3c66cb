title: Account flagged by its own service
id: 1daced15-3901-41f7-b645-a21f65bc345d
description: >-
  The identity service judged a login risky and let it through, or found the account hijacked, or
  its owner reported a login as not theirs.
level: medium
standalone: true
name: flagged_by_the_service
tags: [attack.initial-access, attack.t1078.004]
logsource:
  category: cloud_audit
detection:
  entra:
    logwarden.login: success
    properties.riskLevelDuringSignIn: [medium, high]
  named:
    logwarden.action:
      - account_disabled_hijacked
      - account_disabled_password_leak
      - gov_attack_warning
      - suspicious_login
      - suspicious_programmatic_login
      - user_signed_out_due_to_suspicious_session_cookie
      - user.account.report_suspicious_activity_by_enduser
      - security.session.detect_client_roaming
      - security.breached_credential.detected
      - Fraud reported*
      - Suspicious activity reported
  aws_key_leaked:
    logwarden.action: Attach*Policy
    requestParameters.policyArn|contains: AWSCompromisedKeyQuarantine
  okta_phishing:
    event.reason|contains: phishing
  google_device:
    logwarden.action: DEVICE_COMPROMISED_EVENT
    parameters.device_compromised_state: COMPROMISED
  duo_fraud:
    event.reason: user_marked_fraud
  condition: 1 of them
examples:
  match:
    - {status.errorCode: 0, userPrincipalName: ana@corp.example, riskLevelDuringSignIn: high}
    - {id.applicationName: login, events.name: account_disabled_hijacked}
  miss:
    - {status.errorCode: 53003, userPrincipalName: ana@corp.example, riskLevelDuringSignIn: high}
