# For trying ciub, with one PostgreSQL and one Redis inside the cluster. It has no backups, no TLS
# and a password that everyone knows.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: ciub-trial
resources:
  - namespace.yaml
  - ../../base
  - postgres.yaml
  - redis.yaml
  - network-policy.yaml
secretGenerator:
  - name: ciub-urls
    literals:
      - database-url=postgresql://ciub:trial@postgres:5432/ciub
      - redis-url=redis://redis:6379/0
  - name: postgres
    literals:
      - password=trial
