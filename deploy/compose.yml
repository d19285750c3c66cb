# Elasticsearch, Kibana, Ollama and logwarden on one machine, with security on.
# Put ELASTIC_PASSWORD, KIBANA_PASSWORD and LOGWARDEN_PASSWORD (letters and digits) in deploy/.env,
# with KIBANA_ENCRYPTION_KEY (32 or more of them).
# Traffic between the containers is not encrypted, and every port is on loopback.
name: logwarden

services:
  elasticsearch:
    image: &elasticsearch docker.elastic.co/elasticsearch/elasticsearch:8.19.0
    environment:
      discovery.type: single-node
      xpack.security.enabled: "true"
      ELASTIC_PASSWORD: ${ELASTIC_PASSWORD:?set it in deploy/.env}
    mem_limit: 2g
    ports: ["127.0.0.1:9200:9200"]
    volumes: ["elasticsearch:/usr/share/elasticsearch/data"]
    healthcheck:
      test: curl -fs -u "elastic:$$ELASTIC_PASSWORD" localhost:9200/_cluster/health?wait_for_status=yellow
      interval: 10s
      retries: 30
    restart: unless-stopped

  accounts:
    image: *elasticsearch
    depends_on:
      elasticsearch: {condition: service_healthy}
    environment:
      ELASTIC_PASSWORD: ${ELASTIC_PASSWORD}
      KIBANA_PASSWORD: ${KIBANA_PASSWORD:?set it in deploy/.env}
      LOGWARDEN_PASSWORD: ${LOGWARDEN_PASSWORD:?set it in deploy/.env}
    volumes: ["./role.json:/role.json:ro"]
    entrypoint: [bash, -ec]
    command:
      - |
        send() {
          curl -fsS -u "elastic:$$ELASTIC_PASSWORD" -H 'Content-Type: application/json' \
            "http://elasticsearch:9200/_security/$$1" -d "$$2"
        }
        send role/logwarden @/role.json
        send user/logwarden "{\"password\": \"$$LOGWARDEN_PASSWORD\", \"roles\": [\"logwarden\"]}"
        send user/kibana_system/_password "{\"password\": \"$$KIBANA_PASSWORD\"}"

  kibana:
    image: docker.elastic.co/kibana/kibana:8.19.0
    depends_on:
      accounts: {condition: service_completed_successfully}
    environment:
      ELASTICSEARCH_HOSTS: http://elasticsearch:9200
      ELASTICSEARCH_USERNAME: kibana_system
      ELASTICSEARCH_PASSWORD: ${KIBANA_PASSWORD}
      # Detection rules cannot be saved without it.
      XPACK_ENCRYPTEDSAVEDOBJECTS_ENCRYPTIONKEY: ${KIBANA_ENCRYPTION_KEY:?set it in deploy/.env}
    ports: ["127.0.0.1:5601:5601"]
    healthcheck:
      test: curl -fs localhost:5601/api/status
      interval: 10s
      retries: 30
    restart: unless-stopped

  # Not part of `up`, as it overwrites edits: docker compose run --rm dashboards
  dashboards:
    profiles: [setup]
    build: &build {context: .., dockerfile: deploy/Dockerfile}
    depends_on:
      kibana: {condition: service_healthy}
    environment:
      LOGWARDEN_ELASTICSEARCH__URL: http://elasticsearch:9200
      LOGWARDEN_ELASTICSEARCH__USERNAME: elastic
      LOGWARDEN_ELASTICSEARCH__PASSWORD: ${ELASTIC_PASSWORD}
    command: [setup, --kibana, "http://kibana:5601"]

  # Fetch the model once: docker compose exec ollama ollama pull granite3.3:2b
  ollama:
    image: ollama/ollama:0.24.0
    environment:
      OLLAMA_NO_CLOUD: "1"
    volumes: ["ollama:/root/.ollama"]
    restart: unless-stopped

  logwarden:
    build: *build
    depends_on:
      accounts: {condition: service_completed_successfully}
    environment:
      LOGWARDEN_ELASTICSEARCH__URL: http://elasticsearch:9200
      LOGWARDEN_ELASTICSEARCH__USERNAME: logwarden
      LOGWARDEN_ELASTICSEARCH__PASSWORD: ${LOGWARDEN_PASSWORD}
      LOGWARDEN_OLLAMA__URL: http://ollama:11434
      LOGWARDEN_DAEMON__HTTP_HOST: 0.0.0.0
    ports: ["127.0.0.1:9478:9478"]
    volumes: ["logwarden:/var/lib/logwarden"]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

volumes:
  elasticsearch:
  ollama:
  logwarden:
