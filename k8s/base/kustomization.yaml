# Needs a Secret named ciub-urls, with the keys database-url and redis-url. Apply an overlay.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - api.yaml
  - worker.yaml
  - service.yaml
  - ingress.yaml
  - autoscaler.yaml
  - disruption-budget.yaml
  - network-policy.yaml
configMapGenerator:
  - name: ciub-settings
    literals:
      - CIUB_HOST=0.0.0.0
      - CIUB_PORT=8000
      - CIUB_WORK_PORT=8000
      - CIUB_METRICS_PORT=9100
      # Where the proxy's pods can be. The network policy keeps other pods out.
      - CIUB_TRUSTED_PROXIES=10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
images:
  - name: ciub
    newTag: 1.1.0
