apiVersion: v1
kind: Service
metadata:
  name: ciub
spec:
  selector: {app.kubernetes.io/name: ciub, app.kubernetes.io/component: api}
  ports:
    - {name: http, port: 80, targetPort: http}
---
# An Ingress cannot leave a path out, but it can lead it to a Service without pods.
apiVersion: v1
kind: Service
metadata:
  name: ciub-nowhere
spec:
  ports:
    - {name: http, port: 80}
