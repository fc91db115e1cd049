# Two web nodes behind a TLS proxy. Copy deploy/env.example to .env first; see docs/deployment.md.
name: agentia

x-web: &web
  build: .
  restart: unless-stopped
  stop_grace_period: 30s
  env_file: .env
  environment:
    AGENTIA_URL: https://${SHOP_DOMAIN:?set SHOP_DOMAIN in .env}
    DATABASE_URL: postgres://agentia:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}@database/agentia
    REDIS_URL: redis://cache:6379/0
  # The nodes share one volume, and with it the pictures and the generated secret key.
  volumes: ["shop:/data"]
  cap_drop: [ALL]
  depends_on:
    database: {condition: service_healthy}
    cache: {condition: service_started}

services:
  web1: *web
  web2: *web

  proxy:
    image: caddy:2-alpine
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      SHOP_DOMAIN: ${SHOP_DOMAIN}
      SHOP_NODES: web1:8000 web2:8000
    volumes: ["./deploy/Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    depends_on: [web1, web2]

  database:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: agentia
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    command: postgres -c max_connections=200 -c log_error_verbosity=terse -c log_min_error_statement=panic
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username agentia
      interval: 3s
      retries: 20

  cache:
    image: valkey/valkey:8-alpine
    restart: unless-stopped
    command: valkey-server --save "" --maxmemory 128mb --maxmemory-policy allkeys-lru

volumes:
  certificates:
  database:
  shop:
