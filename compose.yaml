# Two replicas, at http://127.0.0.1:8000 and :8001, and a worker, on PostgreSQL and Redis.
# With --profile monitoring, also Prometheus at :9090 and Grafana at :3000.
name: ciub

x-ciub: &ciub
  build: .
  environment:
    CIUB_DATABASE_URL: postgresql://ciub@postgres/ciub
    CIUB_REDIS_URL: redis://redis:6379/0
    CIUB_METRICS_PORT: "9100" # not published: only other containers reach it
    PGPASSWORD: ${POSTGRES_PASSWORD:-trial}
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
    interval: 10s
    start_period: 30s
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  restart: unless-stopped
  stop_grace_period: 40s

services:
  api:
    <<: *ciub
    command: [serve, --no-work]
    ports: ["127.0.0.1:8000:8000"]

  api-2:
    <<: *ciub
    command: [serve, --no-work]
    ports: ["127.0.0.1:8001:8000"]

  worker:
    <<: *ciub
    command: [work, --port, "8000"]

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: ciub
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-trial}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, ciub]
      interval: 2s
      retries: 30
    volumes: ["postgres:/var/lib/postgresql/data"]
    restart: unless-stopped

  redis:
    image: redis:7
    command: [--save, ""]
    restart: unless-stopped

  prometheus:
    profiles: [monitoring]
    image: prom/prometheus:v2.53.4
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./k8s/monitoring/compose/prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ./k8s/monitoring/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus
    restart: unless-stopped

  grafana:
    profiles: [monitoring]
    image: grafana/grafana:11.6.0
    ports: ["127.0.0.1:3000:3000"]
    environment: # whoever reaches the port can look, and nobody can log in
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/dashboards/ciub.json
    volumes:
      - ./k8s/monitoring/compose/grafana:/etc/grafana/provisioning:ro
      - ./k8s/monitoring/dashboard.json:/etc/dashboards/ciub.json:ro
    restart: unless-stopped

volumes:
  postgres:
  prometheus:
