# Lists every path but /metrics, as does ../overlays/gateway/route.yaml. A catch-all with an
# exception would not hide it: some controllers drop a path whose Service has no pods, and the
# server also answers other spellings, such as /%6Detrics.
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
            pathType: Exact
            backend: {service: {name: ciub, port: {name: http}}}
          - path: /graphql
            pathType: Prefix
            backend: {service: {name: ciub, port: {name: http}}}
          - path: /schema.graphql
            pathType: Prefix
            backend: {service: {name: ciub, port: {name: http}}}
          - path: /matches
            pathType: Prefix
            backend: {service: {name: ciub, port: {name: http}}}
          - path: /records.ndjson
            pathType: Prefix
            backend: {service: {name: ciub, port: {name: http}}}
          - path: /web
            pathType: Prefix
            backend: {service: {name: ciub, port: {name: http}}}
          - path: /oauth
            pathType: Prefix
            backend: {service: {name: ciub, port: {name: http}}}
          - path: /device
            pathType: Prefix
            backend: {service: {name: ciub, port: {name: http}}}
          - path: /.well-known/oauth-authorization-server
            pathType: Prefix
            backend: {service: {name: ciub, port: {name: http}}}
          - path: /.well-known/jwks.json
            pathType: Prefix
            backend: {service: {name: ciub, port: {name: http}}}
          - path: /healthz
            pathType: Prefix
            backend: {service: {name: ciub, port: {name: http}}}
          - path: /readyz
            pathType: Prefix
            backend: {service: {name: ciub, port: {name: http}}}
