# Untested: this file has never been run. docs/guides/deploy.md says how to use it.
name: skillmoat

x-replica: &replica
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  command: ['--url', 'https://${SKILLMOAT_DOMAIN:?set it in deploy/.env}', '--trust-proxy']
  environment:
    DATABASE_URL: postgres://skillmoat:${POSTGRES_PASSWORD:?set it in deploy/.env}@database/skillmoat
    SKILLMOAT_KEY: ${SKILLMOAT_KEY:?set it in deploy/.env}
  depends_on:
    database:
      condition: service_healthy
  init: true
  restart: unless-stopped
  stop_grace_period: 20s

services:
  server-1: *replica
  server-2: *replica

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: skillmoat
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ['CMD', 'pg_isready', '--host', '127.0.0.1', '--username', 'skillmoat']
      interval: 5s
      retries: 12
    restart: unless-stopped

  proxy:
    image: caddy:2
    ports:
      - '80:80'
      - '443:443'
    configs:
      - source: caddy
        target: /etc/caddy/Caddyfile
    volumes:
      - certificates:/data
    depends_on:
      - server-1
      - server-2
    restart: unless-stopped

configs:
  caddy:
    content: |
      ${SKILLMOAT_DOMAIN} {
        reverse_proxy server-1:7480 server-2:7480 {
          lb_policy least_conn
          lb_try_duration 10s
          health_uri /api/v1/health
          health_interval 5s
        }
      }

volumes:
  database:
  certificates:
