# Two web nodes and two runners behind HAProxy, on PostgreSQL. docs/scaling.md says how to start it.
name: rung

x-rung: &rung
  build: ..
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Checks in flight get 30 seconds to finish.
  stop_grace_period: 40s
  volumes: ["runner-tls:/tls:ro"]

x-web: &web
  <<: *rung
  environment:
    RUNG_DATABASE_URL: postgresql://rung:${POSTGRES_PASSWORD:?see docs/scaling.md}@database/rung
    RUNG_SECRET_KEY: ${RUNG_SECRET_KEY:?see docs/scaling.md}
    RUNG_RUNNER_URL: https://proxy:8100
    RUNG_RUNNER_CA: /tls/ca.pem
    RUNG_RUNNER_TOKEN: ${RUNG_RUNNER_TOKEN:?see docs/scaling.md}
    # The web nodes publish no port, so from outside only the proxy reaches them.
    RUNG_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
  networks: [site, database]
  depends_on:
    database: {condition: service_healthy}
    runner-certificate: {condition: service_completed_successfully}

x-runner: &runner
  <<: *rung
  command: [runner]
  environment:
    RUNG_RUNNER_TOKEN: ${RUNG_RUNNER_TOKEN:?see docs/scaling.md}
    RUNG_METRICS_BIND: 0.0.0.0:9400
    RUNG_RUNNER_CERTIFICATE: /tls/runners.pem
  networks: [runners]
  depends_on:
    runner-certificate: {condition: service_completed_successfully}

services:
  proxy:
    image: haproxy:2.8
    restart: unless-stopped
    ports: ["80:8080", "443:8443"]
    environment:
      HTTP_BIND: ":8080"
      HTTPS_BIND: ":8443"
      CERTIFICATE: /run/secrets/certificate
      RUNNERS_BIND: ":8100"
      RUNNERS_CERTIFICATE: /tls/runners.pem
      RUNNERS_CA: /tls/ca.pem
      RUNNERS_NAME: proxy
      RUNG_RUNNER_TOKEN: ${RUNG_RUNNER_TOKEN:?see docs/scaling.md}
      WEB_1: web1:8000
      WEB_2: web2:8000
      RUNNER_1: runner1:8000
      RUNNER_2: runner2:8000
    volumes: ["./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro", "runner-tls:/tls:ro"]
    secrets: [certificate]
    networks: [site, runners]
    depends_on:
      runner-certificate: {condition: service_completed_successfully}

  # HAProxy and the runners are different users, and both read the key. Nothing outside these containers has the volume.
  runner-certificate:
    build: ..
    user: "0"
    cap_drop: [ALL]
    network_mode: none
    entrypoint: [sh, -c, "sh /make-runner-certificate /tls proxy && chmod 644 /tls/runners.pem"]
    volumes: ["./make-runner-certificate:/make-runner-certificate:ro", "runner-tls:/tls"]

  web1: *web
  web2: *web
  runner1: *runner
  runner2: *runner

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: rung
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see docs/scaling.md}
    volumes: ["database:/var/lib/postgresql/data"]
    networks: [database]
    healthcheck:
      # Over TCP, as the first start runs a server for a while that listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=rung]
      interval: 2s
      retries: 30

# Runners can reach neither the database nor the internet.
networks:
  site:
  database: {internal: true}
  runners: {internal: true}

volumes:
  database:
  runner-tls:

secrets:
  certificate:
    file: ./site.pem
