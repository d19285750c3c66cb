dashboards:
  - id: logwarden--review
    name: "[logwarden] Review queue"
    description: >-
      Open alerts on which the LLM is unsure, or disagrees with LightGBM.
      Close one with `logwarden feedback`.
    time_range: {from: now-1y}
    panels:
      - *navigation
      - title: Waiting for review
        hide_title: true
        size: {w: 10, h: 10}
        lens:
          <<: &waiting
            data_view: logwarden--alerts
            query: {lucene: "logwarden.needs_review:true AND logwarden.status:open"}
          type: metric
          primary: {<<: *count, label: Waiting for review}
      - title: By rule
        size: {w: 19, h: 10}
        lens:
          <<: *waiting
          type: datatable
          breakdowns: [{<<: *top, field: rule.name, label: Rule}]
          metrics: [*alert_count, *risk, {aggregation: min, field: event.start, label: Oldest}]
      - title: The verdict, and what the LLM said
        size: {w: 19, h: 10}
        lens:
          <<: *waiting
          type: datatable
          breakdowns:
            - {<<: *top, field: logwarden.verdict.label, label: Verdict}
            - {<<: *top, field: logwarden.llm.label, label: LLM}
          metrics: [*alert_count]
      - title: The queue, the riskiest first
        size: {w: 48, h: 28}
        search: {saved_search_id: logwarden--queue}
