dashboards:
  - id: logwarden--health
    name: "[logwarden] Connector and model health"
    description: Whether the daemon keeps up, and whether the classifier still fits the logs.
    time_range: {from: now-7d}
    panels:
      - *navigation
      # Every source's heartbeat repeats the daemon's totals, so they must not be summed.
      - <<: *figure
        title: Last heartbeat
        lens: &heartbeat
          type: metric
          data_view: logwarden--status
          query: {lucene: "logwarden.kind:heartbeat"}
          primary: {aggregation: max, field: "@timestamp", label: Last heartbeat}
      - <<: *figure
        title: Events since the daemon started
        lens:
          <<: *heartbeat
          primary: {aggregation: last_value, field: logwarden.events, label: Events since start}
      - <<: *figure
        title: LLM calls since the daemon started
        lens:
          <<: *heartbeat
          primary: {aggregation: last_value, field: logwarden.llm_calls, label: LLM calls since start}
      - <<: *figure
        title: Records skipped since the daemon started
        lens:
          <<: *heartbeat
          primary: {aggregation: last_value, field: logwarden.skipped, label: Skipped since start}
      - title: Sources, at their last heartbeat
        size: {w: 48, h: 10}
        search: {saved_search_id: logwarden--sources}
      - title: Lag
        size: &third {w: 16, h: 11}
        lens: &history
          <<: *health
          type: line
          dimension: *time
          metrics: [{aggregation: max, field: logwarden.lag_seconds, label: Seconds behind}]
      - title: Speed
        size: *third
        lens:
          <<: *history
          metrics: [{aggregation: average, field: logwarden.events_per_second, label: Events a second}]
      - title: Waiting
        size: *third
        lens:
          <<: *history
          metrics:
            - {aggregation: max, field: logwarden.llm_queue, label: Questions for the LLM}
            - {aggregation: max, field: logwarden.unsent, label: Documents}
            - {aggregation: max, field: logwarden.unsent_notifications, label: Notifications}
      - title: Events that the classifier flags
        size: *third
        lens:
          <<: *history
          metrics: [{<<: *share, field: logwarden.drift.flagged_share, label: Flagged}]
      - title: Shift in its scores, against the past week
        size: *third
        lens:
          <<: *history
          metrics: [{aggregation: max, field: logwarden.drift.score_shift, label: Stability index}]
      - title: Who disagrees with it
        size: *third
        lens:
          <<: *history
          metrics:
            - {<<: *share, field: logwarden.drift.llm_disagreement, label: The LLM}
            - {<<: *share, field: logwarden.drift.analyst_errors, label: Analysts}
      - title: Health records, with the site model in use and any figure past its limit
        size: {w: 48, h: 12}
        search: {saved_search_id: logwarden--health-records}
