# docs/operations.md says how to make the two passwords, and how to sign in.
name: sie

services:
  server:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      SIE_DATABASE_URL: postgresql://sie:${POSTGRES_PASSWORD:?Set it in docker/.env}@postgres/sie
      SIE_REDIS_URL: redis://:${REDIS_PASSWORD:?Set it in docker/.env}@redis
      SIE_PUBLIC_URL: ${SIE_PUBLIC_URL:-http://127.0.0.1:8000}
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - data:/var/lib/sie
      - downloads:/var/cache/sie
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_started
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 45s
    restart: unless-stopped

  postgres:
    image: pgvector/pgvector:pg18
    # By default it logs failed statements, and with them what people wrote.
    command:
      - postgres
      - --log_min_messages=log
      - --log_min_error_statement=panic
      - --log_error_verbosity=terse
    environment:
      POSTGRES_USER: sie
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in docker/.env}
    volumes:
      - postgres:/var/lib/postgresql
    shm_size: 256mb
    healthcheck:
      # Over TCP, since the server that initialises the database listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=sie]
      interval: 2s
      retries: 60
    restart: unless-stopped

  redis:
    image: redis:8
    command:
      - redis-server
      - --requirepass
      - ${REDIS_PASSWORD:?Set it in docker/.env}
      - --save
      - ""
      - --maxmemory
      - 128mb
      - --maxmemory-policy
      - allkeys-lru
    restart: unless-stopped

volumes:
  data:
  downloads:
  postgres:
