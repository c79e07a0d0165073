# tabane on PostgreSQL. docs/deploy.md says how to start it.
name: tabane

services:
  tabane:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    init: true
    env_file: .env
    environment:
      TABANE_DATABASE_URL: postgres://tabane@postgres/tabane
      # Apart from the URL, a password needs no escaping.
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes:
      - data:/data
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    environment:
      POSTGRES_USER: tabane
      POSTGRES_PASSWORD: *password
    configs:
      - source: pgvector
        target: /docker-entrypoint-initdb.d/pgvector.sql
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, on which the server does not listen until its first set-up is done.
      test: pg_isready --host 127.0.0.1 --username tabane
      interval: 5s
      retries: 24

configs:
  pgvector:
    content: CREATE EXTENSION vector;

volumes:
  data:
  postgres:
