# Temporal on PostgreSQL, its Web UI, an S3 server and one desktop worker. See docs/docker.md.
name: reprise

x-bucket-keys: &bucket-keys
  AWS_ACCESS_KEY_ID: reprise
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?Put a random S3_SECRET in docker/.env}

x-database-password: &database-password ${POSTGRES_PASSWORD:?Put a random POSTGRES_PASSWORD in docker/.env}

services:
  postgres:
    image: postgres:16
    restart: unless-stopped
    environment:
      POSTGRES_USER: temporal
      POSTGRES_DB: postgres
      POSTGRES_PASSWORD: *database-password
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, temporal]
      interval: 2s
      retries: 60

  schema:
    image: temporalio/admin-tools:1.31.0
    depends_on: { postgres: { condition: service_healthy } }
    environment:
      SQL_PASSWORD: *database-password
    volumes: ['./prepare-database.sh:/prepare-database.sh:ro']
    entrypoint: [sh, /prepare-database.sh]

  temporal:
    image: temporalio/server:1.31.0
    restart: unless-stopped
    depends_on: { schema: { condition: service_completed_successfully } }
    environment:
      DB: postgres12
      DB_PORT: 5432
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: *database-password
      # Inside the container. Only "ports" reaches the host.
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/settings.yaml
    volumes: ['./temporal-settings.yaml:/etc/temporal/settings.yaml:ro']
    ports: ['127.0.0.1:7233:7233']
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, '7233']
      interval: 2s
      retries: 60

  namespace:
    image: temporalio/admin-tools:1.31.0
    depends_on: { temporal: { condition: service_healthy } }
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    entrypoint: [sh, -c]
    command:
      - >-
        for attempt in $$(seq 60); do
        temporal operator namespace describe --namespace default && exit;
        temporal operator namespace create --namespace default --retention 720h || sleep 1;
        done; exit 1

  ui:
    image: temporalio/ui:2.49.1
    restart: unless-stopped
    depends_on: { temporal: { condition: service_healthy } }
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_NOTIFY_ON_NEW_VERSION: 'false'
    ports: ['127.0.0.1:8233:8080']

  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    environment: *bucket-keys
    # Its other ports take no password, so they stay on the container's own loopback.
    command: >-
      server -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.peers=none -master.telemetry=false
      -master.volumePreallocate=false -s3 -s3.ip.bind=0.0.0.0 -s3.port.iceberg=0
    volumes: [s3:/data]
    ports: ['127.0.0.1:8333:8333']
    healthcheck:
      test:
        - CMD-SHELL
        - >-
          echo s3.bucket.list | weed shell -master=127.0.0.1:9333 | grep -q reprise ||
          { echo s3.bucket.create -name reprise | weed shell -master=127.0.0.1:9333; exit 1; }
      interval: 10s
      timeout: 10s
      retries: 30

  desktop:
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        APPLICATIONS: ${APPLICATIONS:-}
    restart: unless-stopped
    init: true
    hostname: desktop
    shm_size: 512mb
    depends_on:
      namespace: { condition: service_completed_successfully }
      s3: { condition: service_healthy }
    environment:
      <<: *bucket-keys
      TEMPORAL_ADDRESS: temporal:7233
      REPRISE_TEMPORAL_WEB_URL: http://127.0.0.1:8233
      REPRISE_STORE: s3://reprise
      AWS_ENDPOINT_URL: http://s3:8333
      AWS_REGION: us-east-1
      AWS_EC2_METADATA_DISABLED: 'true'
    volumes: [desktop:/home/node/.reprise]

volumes:
  postgres:
  s3:
  desktop:
