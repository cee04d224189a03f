apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: ciub-api
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: ciub-api}
  minReplicas: 2
  maxReplicas: 8 # mind PostgreSQL's max_connections: see docs/containers.md
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: AverageValue, averageValue: 600m} # a process uses about one core at most
  behavior:
    scaleDown: # slowly, since a pod that goes makes its subscribers reconnect
      stabilizationWindowSeconds: 600
      policies:
        - {type: Pods, value: 1, periodSeconds: 120}
