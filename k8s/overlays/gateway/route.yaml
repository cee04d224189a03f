apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: ciub
spec:
  parentRefs: # your Gateway, and its listener with TLS
    - {namespace: gateway, name: public, sectionName: https}
  hostnames: [replaced-by-the-managed-overlays-host]
  rules:
    - matches:
        - path: {type: PathPrefix, value: /}
      # Streams last as long as they like. Envoy, for one, would end a response after 15 s.
      timeouts: {request: 0s}
      backendRefs: [{name: ciub, port: 80}]
