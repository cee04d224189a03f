global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: ciub
    static_configs:
      - targets: ["api:9100", "api-2:9100", "worker:9100"]
