# Worklore beside the official Neo4j image. See docs/neo4j.md.
name: worklore

services:
  worklore:
    build: .
    restart: unless-stopped
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      WORKLORE_NEO4J_URI: bolt://neo4j:7687
      WORKLORE_NEO4J_USER: neo4j
      WORKLORE_NEO4J_PASSWORD: ${WORKLORE_NEO4J_PASSWORD:?choose 8 or more letters and digits, and put them in .env}
    ports:
      - 127.0.0.1:${WORKLORE_PORT:-8484}:8484
    volumes:
      - data:/data
      - models:/cache
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 60s

  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${WORKLORE_NEO4J_PASSWORD:?choose 8 or more letters and digits, and put them in .env}
      NEO4J_server_http_enabled: "false"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_server_memory_heap_max__size: 768m
      NEO4J_server_memory_pagecache_size: 256m
      NEO4J_db_transaction_timeout: 120s
      NEO4J_db_lock_acquisition_timeout: 30s
      NEO4J_server_bolt_connection__keep__alive: 10s
      NEO4J_server_bolt_connection__keep__alive__probes: "3"
      NEO4J_server_bolt_connection__keep__alive__for__requests: ALL
      NEO4J_server_bolt_connection__keep__alive__streaming__scheduling__interval: 5s
      NEO4J_db_checkpoint_interval_time: 1m
      NEO4J_db_tx__log_preallocate: "false"
      NEO4J_db_tx__log_rotation_size: 32m
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
    volumes:
      - graph:/data
    healthcheck:
      # Bolt opens once the database has recovered. cypher-shell would start a JVM for each check.
      test: ["CMD", "bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/7687"]
      interval: 5s
      timeout: 5s
      start_period: 5m
    stop_grace_period: 60s

volumes:
  data:
  graph:
  models:
