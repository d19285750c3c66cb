# Anchors for the files in dashboards/, each of which is read after this one.
# Queries are Lucene, because the cluster itself parses it, so the tests can send them as they are.
shared:
  - &navigation
    hide_title: true
    size: {w: 48, h: 3}
    links:
      # Each dashboard has its own time range, and a filter on one index would empty the others.
      items:
        - &link {label: Overview, dashboard: logwarden--overview, with_time: false, with_filters: false}
        - {<<: *link, label: Investigation, dashboard: logwarden--investigation}
        - {<<: *link, label: Review queue, dashboard: logwarden--review}
        - {<<: *link, label: Templates, dashboard: logwarden--novelty}
        - {<<: *link, label: Health, dashboard: logwarden--health}

  - &incidents
    data_view: logwarden--incidents
    query: {lucene: "NOT _exists_:logwarden.merged_into"}
  - &alerts
    data_view: logwarden--alerts
    query: {lucene: "NOT logwarden.verdict.label:benign"}
  - &health
    data_view: logwarden--status
    query: {lucene: "logwarden.kind:health"}

  - &figure {hide_title: true, size: {w: 12, h: 6}}
  - &time {type: date_histogram, field: "@timestamp", label: Time}
  - &top {type: values, size: 10, show_other_bucket: false}
  - &count {aggregation: count, exclude_zeros: false}
  - &alert_count {<<: *count, label: Alerts}
  - &risk {aggregation: max, field: event.risk_score, label: Risk}
  - &share {aggregation: average, format: {type: percent, decimals: 2}}
