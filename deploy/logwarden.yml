# Every setting, at its default. Pass the file with --config, or name it in LOGWARDEN_CONFIG.
# A variable overrides the file: ollama.model is LOGWARDEN_OLLAMA__MODEL.

elasticsearch:
  url: http://localhost:9200
  # api_key: the encoded key, best given as LOGWARDEN_ELASTICSEARCH__API_KEY
  # api_key_file: or a file that holds it
  # username: with password or password_file, instead of a key
  # cloud_id: instead of url
  # ca_file: a private authority's certificate
  # fingerprint: the SHA-256 of a certificate in the server's chain, instead of ca_file
  # client_cert: a certificate to present, with client_key if that is a separate file
  timeout_seconds: 60
  # max_events_per_second: slows reading down, to spare the cluster

# The indices to read.
index: logs-*,filebeat-*,winlogbeat-*,auditbeat-*,logstash-*,wazuh-alerts-*
# The indices to write: <prefix>-alerts, -incidents, -templates and -status.
index_prefix: logwarden

# state_dir: by default $XDG_STATE_HOME/logwarden, or ~/.local/state/logwarden

# Folders of Sigma rules, loaded after the bundled ones.
rules: []
# exceptions: a YAML file of exceptions
# model_dir: a model from `logwarden train`, for every source
# Or one for each source: [{source: "netflow-*", model_dir: models/flows}].
models: []
# templates_dir: a folder whose prompts/, reports/ and notifications/ override the bundled templates

# Where a source keeps its fields, if it is neither ECS nor a known format.
field_maps: []
# The proxies and CDNs whose X-Forwarded-For is believed. Until a private one is named, any private
# address counts as one.
trusted_proxies: []
# Your public addresses, which are never offered for blocking: [192.0.2.0/24].
own_networks: []
# How long a host or account is watched before anything about it counts as unusual.
learning_hours: 24

# For times that name no zone, in logs and on the command line.
timezone: UTC
# year: for syslog times; by default the latest that is not in the future

# Who is told of incidents: [{url: "an Apprise URL", min_severity: high}].
# With a signing_secret, the url is a webhook that is sent signed JSON.
notifications: []

ollama:
  enabled: true
  url: http://localhost:11434
  # model: by default, the best that is installed; see docs/llm.md
  # second_model: asked where the first has no vote, or gives an unusable answer
  # For one answer.
  timeout_seconds: 120
  # How long scan, backfill and run --once let the model work. The daemon gives it
  # this long in every ten minutes.
  budget_seconds: 300
  concurrency: 1
  context_tokens: 8192
  # Whether a model is calibrated on the probes, and votes only where it ranks them well.
  qualify: true
  # Shown to the model beside related events: ["10.0.0.5 is our scanner"].
  notes: []
  # Likewise: [{event: "a log line", label: benign}].
  examples: []

daemon:
  poll_seconds: 5
  # How long closed incidents and state are kept, and how late an event may arrive.
  retention_days: 90
  # How often new labels retrain the classifier; 0 for never.
  retrain_hours: 24
  # For /healthz and /metrics.
  http_host: 127.0.0.1
  http_port: 9478
