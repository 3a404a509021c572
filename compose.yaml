# Untested: it has not been run with a Docker engine.
# DESK=/path/to/desk POSTGRES_PASSWORD=letters-and-digits docker compose up --build
x-backline: &backline
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  # The workers share the embedding model and its vectors.
  volumes: ["${DESK:?set DESK to your desk's folder}:/desk:ro", "cache:/home/node/.cache"]
  env_file: ["${DESK}/.env"]
  environment:
    DATABASE_URL: postgres://backline:${POSTGRES_PASSWORD}@postgres/backline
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
