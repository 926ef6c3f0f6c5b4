# Put POSTGRES_PASSWORD, REDIS_PASSWORD and DEMANDPOOL_API_KEY in .env, then:
#   docker compose up --build --scale worker=3
name: demandpool

x-demandpool: &demandpool
  build: .
  init: true
  restart: unless-stopped
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

x-addresses: &addresses
  DEMANDPOOL_DATABASE_URL: postgresql://demandpool:${POSTGRES_PASSWORD:?set it in .env}@postgres/demandpool
  DEMANDPOOL_REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis/0
  DEMANDPOOL_LOG_LEVEL: ${DEMANDPOOL_LOG_LEVEL:-INFO}

services:
  # Both commands migrate the database as they start, taking turns under a lock.
  api:
    <<: *demandpool
    command: [demandpool, api, --host, 0.0.0.0, --port, "8000"]
    environment:
      <<: *addresses
      DEMANDPOOL_API_KEY: ${DEMANDPOOL_API_KEY:?set it in .env}
      DEMANDPOOL_CORS_ORIGINS: ${DEMANDPOOL_CORS_ORIGINS:-}
      DEMANDPOOL_READS_PER_MINUTE: ${DEMANDPOOL_READS_PER_MINUTE:-}
      DEMANDPOOL_WRITES_PER_MINUTE: ${DEMANDPOOL_WRITES_PER_MINUTE:-}
      DEMANDPOOL_QUEUED_JOBS: ${DEMANDPOOL_QUEUED_JOBS:-}
    ports: ["${DEMANDPOOL_LISTEN:-127.0.0.1:8000}:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health')"]
      interval: 10s
      start_period: 30s

  worker:
    <<: *demandpool
    command: [demandpool, worker, --alive-file, /tmp/alive]
    environment: *addresses
    stop_signal: SIGQUIT  # hands running jobs back to the queue
    healthcheck:
      test: [CMD-SHELL, "find /tmp/alive -mmin -1 | grep -q ."]
      interval: 20s
      start_period: 30s

  postgres:
    image: postgres:17
    restart: unless-stopped
    # Keeps answers out of the log when a statement fails.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: demandpool
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, demandpool]
      interval: 5s

  # It saves nothing: the workers refill the queue from Postgres.
  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

volumes:
  postgres:
