# Two replicas behind nginx. Put the four required variables in deploy/.env, and run:
#   docker compose -f deploy/compose.yaml up --build
name: hallucibot

x-gateway: &gateway
  build: {context: .., dockerfile: deploy/Dockerfile}
  environment:
    UPSTREAM_URL: ${UPSTREAM_URL:-https://api.openai.com/v1}
    UPSTREAM_KEY: ${UPSTREAM_KEY:?the key of your LLM provider}
    TEAM_KEY: ${TEAM_KEY:?a key for your clients, from hallucibot keys new}
    ADMIN_KEY: ${ADMIN_KEY:?a key for the console and for metrics, from hallucibot keys new}
    PGPASSWORD: ${POSTGRES_PASSWORD:?a password for the audit store}
    AUDIT_URL: postgresql://hallucibot@postgres/hallucibot
    REDIS_URL: valkey://valkey:6379/0
  depends_on:
    postgres: {condition: service_healthy}
    valkey: {condition: service_started}
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  stop_grace_period: 45s
  restart: unless-stopped

services:
  gateway-1:
    <<: *gateway
    volumes: ["./config:/config:ro", "waiting:/data"]
  gateway-2:
    <<: *gateway
    volumes: ["./config:/config:ro", "waiting:/data"]
  nginx:
    image: nginx:1.28
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["./nginx.conf:/etc/nginx/nginx.conf:ro"]
    depends_on:
      # It reads their addresses only when it starts.
      gateway-1: {condition: service_healthy, restart: true}
      gateway-2: {condition: service_healthy, restart: true}
    restart: unless-stopped
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: hallucibot
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?a password for the audit store}
    volumes: ["audit:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, hallucibot]
      interval: 2s
      retries: 30
    restart: unless-stopped
  valkey:
    image: valkey/valkey:8
    command: [valkey-server, --save, ""]
    restart: unless-stopped

volumes:
  audit:
  waiting:
