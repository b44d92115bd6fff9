# Needs UNO_SITE_URL and POSTGRES_PASSWORD, in the environment or in a .env file beside this one.
# The other variables of docs/settings.md go there too. The site takes an empty one as unset.
# docs/containers.md is the manual.
x-site: &site
  build:
    context: ../..
    dockerfile: docs/deploy/Dockerfile
  restart: unless-stopped
  environment:
    UNO_SITE_URL: ${UNO_SITE_URL:?the site's https address}
    UNO_TRUST_PROXY: "on"
    DATABASE_URL: postgres://uno@postgres/uno
    # Apart from the URL, where a percent sign would be read as an escape.
    PGPASSWORD: ${POSTGRES_PASSWORD:?the database's password}
    REDIS_URL: redis://redis/0
    EMAIL_URL: ${EMAIL_URL:-}
    UNO_EMAIL_FROM: ${UNO_EMAIL_FROM:-}
    UNO_RATE_LIMITS: ${UNO_RATE_LIMITS:-}
    UNO_SITE_NAME: ${UNO_SITE_NAME:-}
    UNO_CONTACT: ${UNO_CONTACT:-}
    UNO_OPEN_SIGNUP: ${UNO_OPEN_SIGNUP:-}
    UNO_NAME_ONLY: ${UNO_NAME_ONLY:-}
    UNO_SECRET_KEY: ${UNO_SECRET_KEY:-}
    UNO_METRICS_TOKEN: ${UNO_METRICS_TOKEN:-}
    UNO_TELEGRAM_TOKEN: ${UNO_TELEGRAM_TOKEN:-}
    UNO_TELEGRAM_API: ${UNO_TELEGRAM_API:-}
    UNO_BACKUPS_KEPT: ${UNO_BACKUPS_KEPT:-}
    UNO_BACKUP_URL: ${UNO_BACKUP_URL:-}
    AWS_ACCESS_KEY_ID: ${AWS_ACCESS_KEY_ID:-}
    AWS_SECRET_ACCESS_KEY: ${AWS_SECRET_ACCESS_KEY:-}
    AWS_ENDPOINT_URL: ${AWS_ENDPOINT_URL:-}
    AWS_DEFAULT_REGION: ${AWS_DEFAULT_REGION:-}
    UNO_DEBUG: ${UNO_DEBUG:-}
  volumes: [secrets:/data]  # the keys, and the backups
  depends_on:
    migrate: {condition: service_completed_successfully}

services:
  migrate:
    <<: *site
    command: unosite migrate
    healthcheck: {disable: true}  # the image's own asks a web process
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started}
  web1:
    <<: *site
    command: unosite serve --no-worker --host 0.0.0.0
  web2:
    <<: *site
    command: unosite serve --no-worker --host 0.0.0.0
  worker:
    <<: *site
    command: celery -A unosite worker
    healthcheck: {disable: true}
    deploy: {replicas: 2}
  beat:
    <<: *site
    command: celery -A unosite beat
    healthcheck: {disable: true}

  # Caddy would take a last slash for a path, so it is given the address as the site reads it.
  address:
    <<: *site
    command: [sh, -c, "python -c 'from unosite.environment import site_url; print(site_url())' > /address/url"]
    healthcheck: {disable: true}
    restart: "no"
    volumes: [address:/address]
    depends_on: {}
  caddy:
    image: caddy:2
    command: [sh, -c, "UNO_SITE_URL=$$(cat /address/url) exec caddy run --config /etc/caddy/Caddyfile"]
    restart: unless-stopped
    depends_on:
      address: {condition: service_completed_successfully}
    ports: ["80:80", "443:443"]
    environment:
      UNO_SITE_URL: ${UNO_SITE_URL}  # so that a new address restarts it
      UNO_SERVERS: web1:8000 web2:8000
    volumes: [./Caddyfile:/etc/caddy/Caddyfile:ro, certificates:/data, address:/address:ro]
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: uno
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username uno
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    restart: unless-stopped

networks:
  default:
    # Without it, Docker's own proxy relays IPv6 visitors, who then all have its address and share one rate limit.
    # Docker Engine 27 and later choose a private subnet by themselves.
    enable_ipv6: true

volumes:
  address:
  certificates:
  database:
  secrets:
