dashboards:
  - id: logwarden--novelty
    name: "[logwarden] Log templates and novelty"
    description: The kinds of log line that were first seen in this time range.
    time_range: {from: now-30d}
    panels:
      - *navigation
      - title: New templates
        hide_title: true
        size: {w: 10, h: 11}
        lens:
          type: metric
          data_view: logwarden--templates
          primary: &new {<<: *count, label: New templates}
      - title: When they first appeared
        size: {w: 19, h: 11}
        lens: {type: bar, data_view: logwarden--templates, dimension: *time, metrics: [*new]}
      - title: New templates as a share of events
        size: {w: 19, h: 11}
        lens:
          <<: *health
          type: line
          dimension: *time
          metrics: [{<<: *share, field: logwarden.drift.new_template_share, label: Share}]
      - title: The newest
        size: {w: 24, h: 18}
        search: {saved_search_id: logwarden--newest-templates}
      - title: Of these, the longest silent
        size: {w: 24, h: 18}
        search: {saved_search_id: logwarden--silent-templates}
      - title: Templates behind alerts
        size: {w: 48, h: 14}
        lens:
          <<: *alerts
          type: datatable
          breakdowns: [{<<: *top, size: 25, field: logwarden.template, label: Template}]
          metrics: [*risk, *alert_count]
