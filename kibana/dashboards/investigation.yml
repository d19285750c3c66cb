dashboards:
  - id: logwarden--investigation
    name: "[logwarden] Incident investigation"
    description: From an incident to its alerts, and from an alert to the original events.
    time_range: {from: now-1y}
    controls:
      # The alerts' view, because alerts never carry the id of an incident that was merged away.
      - {type: options, label: Incident, data_view: logwarden--alerts, field: logwarden.incident_id}
    panels:
      - *navigation
      - title: "1. Pick an incident: click its id"
        size: {w: 48, h: 13}
        search: {saved_search_id: logwarden--all-incidents}
      - title: "When: drag to zoom"
        size: {w: 48, h: 9}
        lens:
          <<: *alerts
          type: bar
          dimension: *time
          breakdown: {<<: *top, field: rule.name, label: Rule}
          metrics: [*alert_count]
      - title: "2. Its alerts in order: each link opens an original event"
        size: {w: 48, h: 20}
        search: {saved_search_id: logwarden--alerts-in-order}
      - title: ATT&CK tactics
        size: &quarter {w: 12, h: 12}
        lens: &first_seen
          <<: *alerts
          type: datatable
          metrics: [{aggregation: min, field: event.start, label: First seen}]
          breakdowns:
            - &in_order
              <<: *top
              size: 25
              sort: {by: First seen, direction: asc}
              field: threat.tactic.name
              label: Tactic
      - title: Addresses
        size: *quarter
        lens: {<<: *first_seen, breakdowns: [{<<: *in_order, field: related.ip, label: Address}]}
      - title: Hosts
        size: *quarter
        lens: {<<: *first_seen, breakdowns: [{<<: *in_order, field: related.hosts, label: Host}]}
      - title: Accounts
        size: *quarter
        lens: {<<: *first_seen, breakdowns: [{<<: *in_order, field: related.user, label: Account}]}
      - title: Way in, indicators and what to do
        size: {w: 48, h: 14}
        search: {saved_search_id: logwarden--response}
