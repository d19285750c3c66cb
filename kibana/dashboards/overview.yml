dashboards:
  - id: logwarden--overview
    name: "[logwarden] Overview"
    description: Open incidents, and the alerts behind them. Cleared alerts are left out.
    time_range: {from: now-7d}
    panels:
      - *navigation
      - <<: *figure
        title: Open incidents
        lens:
          type: metric
          data_view: logwarden--incidents
          query: {lucene: "logwarden.status:open AND NOT _exists_:logwarden.merged_into"}
          primary: {<<: *count, label: Open incidents}
      - <<: *figure
        title: Open, high or critical
        lens:
          type: metric
          data_view: logwarden--incidents
          query:
            lucene: >-
              logwarden.status:open AND logwarden.severity:(high OR critical)
              AND NOT _exists_:logwarden.merged_into
          primary: {<<: *count, label: "Open, high or critical"}
      - <<: *figure
        title: Alerts
        lens: {<<: *alerts, type: metric, primary: *alert_count}
      - <<: *figure
        title: Events behind them
        lens:
          <<: *alerts
          type: metric
          primary: {aggregation: sum, field: logwarden.count, label: Events behind them}
      - title: Open incidents, the riskiest first
        size: {w: 48, h: 14}
        search: {saved_search_id: logwarden--open-incidents}
      - title: Coverage in the past week, the unwatched sources first
        size: {w: 48, h: 10}
        search: {saved_search_id: logwarden--coverage}
      - title: Alerts by severity
        size: {w: 28, h: 12}
        lens:
          <<: *alerts
          type: bar
          dimension: *time
          breakdown: {<<: *top, field: logwarden.severity, label: Severity}
          metrics: [*alert_count]
      - title: Incidents by ATT&CK tactic
        size: {w: 20, h: 12}
        lens:
          <<: *incidents
          type: bar
          dimension: {<<: *top, size: 15, field: threat.tactic.name, label: Tactic}
          metrics: [{<<: *count, label: Incidents}]
      - title: Rules
        size: &quarter {w: 12, h: 13}
        lens: &ranking
          <<: *alerts
          type: datatable
          breakdowns: [{<<: *top, field: rule.name, label: Rule}]
          metrics: [*alert_count]
      - title: Addresses
        size: *quarter
        lens: {<<: *ranking, breakdowns: [{<<: *top, field: source.ip, label: Address}]}
      - title: Hosts
        size: *quarter
        lens: {<<: *ranking, breakdowns: [{<<: *top, field: host.name, label: Host}]}
      - title: Accounts
        size: *quarter
        lens: {<<: *ranking, breakdowns: [{<<: *top, field: user.name, label: Account}]}
