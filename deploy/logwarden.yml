# Every setting, at its default. Pass the file with --config, or name it in LOGWARDEN_CONFIG.
# A variable overrides the file: ollama.model is LOGWARDEN_OLLAMA__MODEL.

elasticsearch:
  url: http://localhost:9200
  # api_key: the encoded key, best given as LOGWARDEN_ELASTICSEARCH__API_KEY
  # username: with password, instead of a key
  # ca_file: /etc/logwarden/ca.crt
  timeout_seconds: 60

# The indices to read.
index: logs-*,filebeat-*,winlogbeat-*,auditbeat-*,logstash-*,wazuh-alerts-*
# The indices to write: <prefix>-alerts, -incidents, -templates and -status.
index_prefix: logwarden

# state_dir: by default $XDG_STATE_HOME/logwarden, or ~/.local/state/logwarden

# Folders of Sigma rules, loaded after the bundled ones.
rules: []
# model_dir: a folder with another classifier

# For times that name no zone, in logs and on the command line.
timezone: UTC
# year: for syslog times; by default the latest that is not in the future

ollama:
  enabled: true
  url: http://localhost:11434
  model: qwen2.5:7b
  # For one answer.
  timeout_seconds: 120
  # How long scan, backfill and run --once let the model work.
  budget_seconds: 300
  # The share of the probe set that a model must get right before it decides anything.
  min_probe_accuracy: 0.85

daemon:
  poll_seconds: 5
  # How late an event without event.ingested may arrive.
  lookback_hours: 24
