# Data views and saved searches. Every id starts with `logwarden--`, which `setup` makes unique
# for each index prefix and space.

# Only ids are ever made into links, never log text. The addresses are relative to Kibana's /app/,
# so they hold in any space and under any base path.
links:
  logwarden.incident_id:
    labelTemplate: "{{value}}"
    openLinkInCurrentTab: true
    urlTemplate: "dashboards#/view/logwarden--investigation?_g=(time:(from:now-1y,to:now))\
      &_a=(query:(language:kuery,query:'logwarden.incident_id:%22{{value}}%22'))"
  logwarden.source_ids:
    labelTemplate: event
    urlTemplate: "discover#/view/logwarden--original-events?_g=(time:(from:now-10y,to:now))\
      &_a=(query:(language:kuery,query:'_id:%22{{value}}%22'))"

views:
  logwarden--alerts:
    name: Alerts
    index: logwarden-alerts
    links: [logwarden.incident_id, logwarden.source_ids]
  logwarden--incidents: {name: Incidents, index: logwarden-incidents, links: [logwarden.incident_id]}
  logwarden--templates: {name: Templates, index: logwarden-templates}
  logwarden--status: {name: Status, index: logwarden-status}
  # `setup` puts the `index` setting here.
  logwarden--logs: {name: Logs, index: "logs-*,filebeat-*,winlogbeat-*,auditbeat-*,logstash-*,wazuh-alerts-*"}

searches:
  logwarden--open-incidents:
    name: Open incidents
    view: logwarden--incidents
    query: logwarden.status:open AND NOT _exists_:logwarden.merged_into
    columns: [logwarden.incident_id, logwarden.severity, event.risk_score, logwarden.title,
              logwarden.alert_count, event.end]
    sort: &riskiest [[event.risk_score, desc], ["@timestamp", desc]]
  logwarden--all-incidents:
    name: Incidents
    view: logwarden--incidents
    query: NOT _exists_:logwarden.merged_into
    columns: [logwarden.incident_id, logwarden.status, logwarden.severity, logwarden.title,
              logwarden.summary, logwarden.note]
    sort: &latest [["@timestamp", desc]]
  logwarden--response:
    name: Way in, indicators and actions
    view: logwarden--incidents
    query: NOT _exists_:logwarden.merged_into
    columns: [logwarden.title, logwarden.entry_point, logwarden.indicators.value, logwarden.actions]
    sort: *latest
  logwarden--alerts-in-order:
    name: Alerts in order
    view: logwarden--alerts
    columns: [logwarden.severity, message, logwarden.count, logwarden.verdict.label,
              logwarden.explanation, logwarden.source_ids]
    sort: [["@timestamp", asc]]
  logwarden--original-events:
    name: Original events
    view: logwarden--logs
    columns: [] # the whole document, whatever its fields
    sort: *latest
  logwarden--queue:
    name: Review queue
    view: logwarden--alerts
    query: logwarden.needs_review:true AND logwarden.status:open
    columns: [logwarden.id, event.risk_score, message, logwarden.verdict.label, logwarden.llm.label,
              logwarden.explanation, logwarden.source_ids, logwarden.incident_id]
    sort: *riskiest
  logwarden--newest-templates:
    name: Newest templates
    view: logwarden--templates
    columns: [message, event.end]
    sort: *latest
  logwarden--silent-templates:
    name: Silent templates
    view: logwarden--templates
    columns: [message, event.end]
    sort: [[event.end, asc]]
  logwarden--sources:
    name: Sources
    view: logwarden--status
    query: logwarden.kind:heartbeat
    columns: [logwarden.source, logwarden.position, logwarden.lag_seconds, logwarden.error]
    sort: [[logwarden.lag_seconds, desc]]
  logwarden--coverage:
    name: Coverage
    view: logwarden--status
    query: logwarden.kind:coverage
    columns: [logwarden.coverage.source, logwarden.coverage.watched, logwarden.coverage.events,
              logwarden.coverage.understood, logwarden.coverage.rules, logwarden.coverage.advice]
    sort: [[logwarden.coverage.watched, asc], [logwarden.coverage.events, desc]]
  logwarden--health-records:
    name: Health records
    view: logwarden--status
    query: logwarden.kind:health
    columns: [logwarden.site_model, logwarden.drifting, logwarden.events, logwarden.llm_calls]
    sort: *latest
