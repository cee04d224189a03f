# In: from namespaces with the label ciub-access=true, which the proxy's (an ingress controller or a
# Gateway) and Prometheus's need. Out: DNS, PostgreSQL and Redis; and from the workers, webhooks.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: ciub
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: ciub}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {ciub-access: "true"}
      ports:
        - port: http
        - port: metrics
  egress:
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
    - ports:
        - port: 5432
        - port: 6379
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: ciub-webhooks
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: ciub, app.kubernetes.io/component: worker}
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock: {cidr: "2000::/3"}
      ports:
        - protocol: TCP
