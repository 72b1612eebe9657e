# Neo4j and Ripple, published on loopback only. There are no default secrets: see docs/deployment.md.
x-ripple: &ripple
  build:
    context: .
    dockerfile: deploy/Dockerfile
    args:
      VERSION: ${RIPPLE_VERSION:-}
  depends_on:
    neo4j:
      condition: service_healthy
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s
  restart: unless-stopped

x-settings: &settings
  RIPPLE_STORE: bolt://neo4j:7687
  RIPPLE_NEO4J_PASSWORD: ${RIPPLE_NEO4J_PASSWORD:?choose a password of 8 or more characters}
  RIPPLE_WEBHOOK_URLS: ${RIPPLE_WEBHOOK_URLS:-}
  RIPPLE_WEBHOOK_SECRET: ${RIPPLE_WEBHOOK_SECRET:-}
  RIPPLE_PUBLIC_URL: ${RIPPLE_PUBLIC_URL:-http://127.0.0.1:8080}

services:
  neo4j:
    image: neo4j:5.26-community
    environment:
      NEO4J_AUTH: neo4j/${RIPPLE_NEO4J_PASSWORD:?choose a password of 8 or more characters}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j:/data
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:7474"]
      interval: 5s
      retries: 30
    restart: unless-stopped

  ripple:
    <<: *ripple
    environment:
      <<: *settings
      RIPPLE_READ_TOKENS: ${RIPPLE_READ_TOKENS:?choose a token of 16 or more characters}
      RIPPLE_WRITE_TOKENS: ${RIPPLE_WRITE_TOKENS:-}
      RIPPLE_METRICS_TOKENS: ${RIPPLE_METRICS_TOKENS:-}
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - data:/data

  # Ingests the repositories of config.yaml. Start it with --profile sync.
  sync:
    <<: *ripple
    profiles: [sync]
    command: [sync, --watch, --config, /etc/ripple/config.yaml]
    environment:
      <<: *settings
      GIT_TOKEN: ${GIT_TOKEN:-}
    volumes:
      - ./config.yaml:/etc/ripple/config.yaml:ro
      - clones:/data
    healthcheck:
      disable: true # it listens on no port

volumes:
  neo4j:
  data:
  clones:
