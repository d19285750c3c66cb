# Every setting, at its default. Those that have none are commented out, with an example.
# docs/reference/settings.md describes them.

elasticsearch:
  url: http://localhost:9200
  # cloud_id: ...
  # api_key: ...
  # api_key_file: /etc/logwarden/api-key
  # username: logwarden
  # password: ...
  # password_file: /etc/logwarden/password
  # ca_file: /etc/logwarden/ca.crt
  # fingerprint: ...
  # client_cert: /etc/logwarden/client.crt
  # client_key: /etc/logwarden/client.key
  timeout_seconds: 60
  # max_events_per_second: 5000

index: logs-*,filebeat-*,winlogbeat-*,auditbeat-*,logstash-*,wazuh-alerts-*
index_prefix: logwarden

# state_dir: /var/lib/logwarden

rules: []
# exceptions: /etc/logwarden/exceptions.yml
# model_dir: /var/lib/logwarden/flows
models: []
# templates_dir: /etc/logwarden/templates

field_maps: []
trusted_proxies: []
own_networks: []
learning_hours: 24

timezone: UTC
# year: 2026

notifications: []

ollama:
  enabled: true
  url: http://localhost:11434
  # model: granite3.3:2b
  # second_model: qwen2.5:7b
  timeout_seconds: 120
  budget_seconds: 300
  concurrency: 1
  context_tokens: 8192
  qualify: true
  notes: []
  examples: []

daemon:
  poll_seconds: 5
  retention_days: 90
  retrain_hours: 24
  http_host: 127.0.0.1
  http_port: 9478
