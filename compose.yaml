# Three replicas on one PostgreSQL, behind a proxy that ends TLS. docs/operations.md says how to start it.
services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: citewire
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, citewire]
      interval: 2s
      retries: 30
    restart: unless-stopped

  citewire:
    build: .
    deploy:
      replicas: 3
    depends_on:
      postgres:
        condition: service_healthy
    environment:
      CITEWIRE_DB: postgres://citewire@postgres/citewire
      PGPASSWORD: ${POSTGRES_PASSWORD}
      PUSH_SECRET: ${PUSH_SECRET:?Set PUSH_SECRET to at least 32 random characters}
    volumes:
      - ./deploy/citewire.yaml:/etc/citewire/citewire.yaml:ro
      - ${DOCS:-./examples/docs}:/docs:ro
      - models:/models
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:8420/readyz').then((r) => process.exit(r.ok ? 0 : 1))"]
      interval: 10s
    # Longer than the 25 s that a host gives its running tasks.
    stop_grace_period: 30s
    restart: unless-stopped

  proxy:
    image: caddy:2
    depends_on: [citewire]
    ports:
      - 127.0.0.1:8443:8443
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy:/data
    restart: unless-stopped

volumes:
  postgres:
  models:
  caddy:
