# The alert rules and the dashboard as ConfigMaps, for a Prometheus and a Grafana that you run.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
generatorOptions:
  disableNameSuffixHash: true
configMapGenerator:
  - name: ciub-alerts
    files: [alerts.yaml]
  - name: ciub-dashboard
    files: [ciub.json=dashboard.json]
    options:
      labels: {grafana_dashboard: "1"} # which Grafana's sidecar looks for
