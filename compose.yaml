# A team's Court on PostgreSQL. Machines reach a Court only over HTTPS, so put
# a proxy that ends TLS in front of 127.0.0.1:8470.
#
#   COURT_URL=https://court.example.com DATABASE_PASSWORD=... docker compose up -d
#   docker compose exec court bailiff court invite ann@example.com
services:
  court:
    build: .
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    ports: ["127.0.0.1:8470:8470"]
    environment:
      BAILIFF_COURT_URL: ${COURT_URL:?the address at which machines reach the Court}
      BAILIFF_COURT_DATABASE: postgres://bailiff@database/court?sslmode=disable
      PGPASSWORD: ${DATABASE_PASSWORD:?choose a password for the database}
    volumes: [court:/data]
    tmpfs: [/tmp]
    depends_on:
      database: {condition: service_healthy}

  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: bailiff
      POSTGRES_DB: court
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?choose a password for the database}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, bailiff]
      interval: 2s
      retries: 30

volumes:
  court:
  database:
