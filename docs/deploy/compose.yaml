# Assent with a PostgreSQL of its own. Put the variables below into a file .env beside this one, then:
#   docker compose up --detach
# Any other setting of the server goes into .env too, such as ASSENT_SMTP_SERVER. If one names a file, such as
# ASSENT_SIGNING_KEY=/etc/assent/ledger.key, put that into the folder .files beside this one, readable by the user 65532.
name: assent

services:
  assent:
    build:
      context: ../..
      dockerfile: docs/deploy/Dockerfile
      args:
        SOURCE: ${SOURCE:-checkout} # or archive
        VERSION: ${VERSION:-}
    env_file:
      - path: .env
        required: false
    environment:
      ASSENT_BASE_URL: ${ASSENT_BASE_URL:?the https address at which people reach it}
      ASSENT_ADMIN: ${ASSENT_ADMIN:?the email of someone who may create projects}
      ASSENT_OIDC_ISSUER: ${ASSENT_OIDC_ISSUER:?the sign-in provider}
      ASSENT_OIDC_CLIENT_ID: ${ASSENT_OIDC_CLIENT_ID:?the client id at the provider}
      ASSENT_OIDC_CLIENT_SECRET: ${ASSENT_OIDC_CLIENT_SECRET:?the client secret at the provider}
      ASSENT_TRUSTED_PROXY: # optional: the address from which the container sees your proxy
      ASSENT_LISTEN: 0.0.0.0:8080
      ASSENT_DATABASE_URL: postgres://assent@postgres/assent
      PGPASSWORD: ${POSTGRES_PASSWORD:?a new password for the database}
    ports:
      - 127.0.0.1:8080:8080 # for a proxy with TLS on this host
    depends_on:
      postgres:
        condition: service_healthy
    restart: unless-stopped
    stop_grace_period: 1m
    read_only: true
    volumes:
      - scratch:/tmp
      - ./.files:/etc/assent:ro
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: assent
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?a new password for the database}
    volumes:
      - data:/var/lib/postgresql/data
    shm_size: 256mb
    healthcheck:
      # Over TCP, which is off while the image sets the database up.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, assent]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  data:
  scratch:
