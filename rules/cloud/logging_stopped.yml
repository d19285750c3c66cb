title: Audit logging or threat detection stopped
id: ed5c4cab-555f-471f-bdcc-6115c8f7b5e2
description: >-
  A service's audit log, a network log or its threat detection was turned off, deleted or narrowed.
level: high
tags: [attack.defense-evasion, attack.t1562.008]
logsource:
  category: cloud_change
detection:
  verb:
    logwarden.action|re|i: delet|disabl|deactivat|destroy|remov|stop|turn.?off
  object:
    logwarden.action|re|i: trail$|flow.?log|audit.?(?:log|config|event|stream)|diagnostic.?setting|query.?log|log.?profile|log_stream|logging$|logging.?config|sink$|network.?watchers/delete
  named:
    logwarden.action:
      - DeleteDetector
      - DeleteEventDataStore
      - DisassociateResolverQueryLogConfig
      - DisableSecurityHub
      - DisableMacie
      - DeleteConfigurationRecorder
      - StopConfigurationRecorder
      - DeleteDeliveryChannel
      - StopEventDataStoreIngestion
      - StopActivityStream
      - Microsoft.OperationalInsights/workspaces/delete
  guardduty:
    logwarden.action: UpdateDetector
    requestParameters.enable: false
  trail_narrowed:
    logwarden.action: PutEventSelectors
    requestParameters.eventSelectors.includeManagementEvents: false
  exchange:
    - Parameters.UnifiedAuditLogIngestionEnabled: false
    - Parameters.AdminAuditLogEnabled: false
    - Parameters.AuditEnabled: false
    - Parameters.AuditDisabled: true
    - Parameters.AuditBypassEnabled: true
    - Parameters.AuditLogAgeLimit|re: '^(?:\d?\d\.)?\d\d:\d\d:\d\d$|^\d$'
  filter_still_kept:
    Parameters.AuditLogAgeLimit|re: '^[3-9]\d\.'
  condition: ((verb and object) or named or guardduty or trail_narrowed or exchange) and not filter_still_kept
replaces:
  - {id: ed5c4cab-555f-471f-bdcc-6115c8f7b5e2, title: AWS logging or threat detection stopped, log_source: 'product:aws'}
examples:
  match:
    - {eventSource: cloudtrail.amazonaws.com, eventName: StopLogging}
    - {operationName: MICROSOFT.INSIGHTS/DIAGNOSTICSETTINGS/DELETE, resourceId: /a}
    - {Workload: Exchange, Operation: Set-Mailbox, Parameters.AuditEnabled: 'False'}
    - {event: {dataset: wiki.audit, action: audit_log_streaming.disabled}}
  miss:
    - {eventSource: cloudtrail.amazonaws.com, eventName: StartLogging}
    - {eventSource: cloudtrail.amazonaws.com, eventName: StopLogging, errorCode: TrailNotFoundException}
    - {eventSource: logs.amazonaws.com, eventName: DeleteLogStream}
    - {Workload: Exchange, Operation: Set-Mailbox, Parameters.AuditLogAgeLimit: '90.00:00:00'}
