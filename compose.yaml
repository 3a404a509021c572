# Untested: it has not been run with a Docker engine.
# DESK=/path/to/desk DESK_OWNER="$(id -u):$(id -g)" POSTGRES_PASSWORD='…' docker compose up --build
x-backline: &backline
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  # Backline reads the desk's .env itself, since Compose would expand each $ in a secret. Only its owner may be able to.
  user: ${DESK_OWNER:-node}
  # The workers share the embedding model and its vectors.
  volumes: ["${DESK:?set DESK to your desk's folder}:/desk:ro", "cache:/cache"]
  environment:
    DATABASE_URL: postgres://backline@postgres/backline
    PGPASSWORD: ${POSTGRES_PASSWORD}
    REDIS_URL: redis://redis
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  slack:
    <<: *backline
    command: [start, --role, slack]

  worker:
    <<: *backline
    command: [start, --role, worker]
    deploy: { replicas: 2 }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: backline
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, backline]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --maxmemory-policy, noeviction]

volumes:
  cache:
  postgres:
