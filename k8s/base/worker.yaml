apiVersion: apps/v1
kind: Deployment
metadata:
  name: ciub-worker
spec:
  replicas: 2 # one is enough, until its node fails
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {app.kubernetes.io/name: ciub, app.kubernetes.io/component: worker}
  template:
    metadata:
      labels: {app.kubernetes.io/name: ciub, app.kubernetes.io/component: worker}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9100"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # or the Service named ciub would define CIUB_PORT
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: ciub, app.kubernetes.io/component: worker}
      containers:
        - name: worker
          image: ciub
          command: [ciub, work]
          envFrom:
            - configMapRef: {name: ciub-settings}
          env:
            - name: CIUB_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: ciub-urls, key: database-url}
            - name: CIUB_REDIS_URL
              valueFrom:
                secretKeyRef: {name: ciub-urls, key: redis-url}
          ports:
            - {name: http, containerPort: 8000}
            - {name: metrics, containerPort: 9100}
          startupProbe: # long enough for a migration
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}
