# Lists every path but /metrics, as does ../../base/ingress.yaml.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: ciub
spec:
  parentRefs: # your Gateway, and its listener with TLS
    - {namespace: gateway, name: public, sectionName: https}
  hostnames: [replaced-by-the-managed-overlays-host]
  rules:
    # Streams last as long as they like. Envoy, for one, would end a response after 15 s.
    - matches:
        - path: {type: PathPrefix, value: /graphql}
        - path: {type: PathPrefix, value: /records.ndjson}
      timeouts: {request: 0s}
      backendRefs: [{name: ciub, port: 80}]
    # The page and the downloads.
    - matches:
        - path: {type: Exact, value: /}
        - path: {type: PathPrefix, value: /web}
        - path: {type: PathPrefix, value: /schema.graphql}
        - path: {type: PathPrefix, value: /matches}
        - path: {type: PathPrefix, value: /.well-known/jwks.json}
      backendRefs: [{name: ciub, port: 80}]
    # Signing in to apps.
    - matches:
        - path: {type: PathPrefix, value: /oauth}
        - path: {type: PathPrefix, value: /device}
        - path: {type: PathPrefix, value: /.well-known/oauth-authorization-server}
      backendRefs: [{name: ciub, port: 80}]
    # The probes, for a monitor outside the cluster.
    - matches:
        - path: {type: PathPrefix, value: /healthz}
        - path: {type: PathPrefix, value: /readyz}
      backendRefs: [{name: ciub, port: 80}]
