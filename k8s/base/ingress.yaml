# Any replica serves any request, so there is no session affinity. The server's keep-alives hold
# subscriptions open through any controller whose idle timeout is 30 seconds or more.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: ciub
  annotations:
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-buffering: "off" # for server-sent events
spec:
  rules:
    - host: ciub.localhost
      http:
        paths:
          - path: /metrics
            pathType: Prefix
            backend:
              service: {name: ciub-nowhere, port: {name: http}}
          - path: /
            pathType: Prefix
            backend:
              service: {name: ciub, port: {name: http}}
