apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: ciub
spec:
  rules:
    - host: ciub.localhost
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: {service: {name: ciub, port: {name: http}}}
