# The detection rule that brings logwarden's alerts into Elastic Security.
rule_id: a2673ba0-d6b5-4fc3-8a4d-24917b4b58d2
name: "[logwarden] Alerts"
description: Raises a Security alert for each new logwarden alert that the LLM has not cleared.
author: [logwarden]
license: Apache-2.0
tags: [logwarden]
version: 1
enabled: true

type: query
index: [logwarden-alerts]
language: lucene
query: event.kind:alert AND NOT logwarden.verdict.label:benign

# An alert's @timestamp is that of its first event, which can be long before the alert is written.
timestamp_override: event.ingested
interval: 5m
from: now-9m
max_signals: 1000

rule_name_override: message
investigation_fields:
  field_names: [logwarden.incident_id, logwarden.explanation, logwarden.count, rule.name]
risk_score: 47
risk_score_mapping:
  - {field: event.risk_score, operator: equals, value: ""}
severity: medium
severity_mapping:
  - {field: event.severity, operator: equals, value: "21", severity: low}
  - {field: event.severity, operator: equals, value: "47", severity: medium}
  - {field: event.severity, operator: equals, value: "73", severity: high}
  - {field: event.severity, operator: equals, value: "99", severity: critical}
