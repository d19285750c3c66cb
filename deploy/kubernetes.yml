# Build the image from deploy/Dockerfile, push it to your registry, and name it below. Then:
#   kubectl create secret generic logwarden --from-file=api-key --from-file=ca.crt
apiVersion: v1
kind: ConfigMap
metadata:
  name: logwarden
data:
  logwarden.yml: |
    elasticsearch:
      url: https://elasticsearch:9200
      api_key_file: /run/secrets/logwarden/api-key
      ca_file: /run/secrets/logwarden/ca.crt
    ollama:
      url: http://ollama:11434
    daemon:
      http_host: 0.0.0.0
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: logwarden
spec:
  serviceName: logwarden
  replicas: 1
  selector:
    matchLabels: {app: logwarden}
  template:
    metadata:
      labels: {app: logwarden}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: logwarden
          image: logwarden:0.1.0
          args: [run, --config, /etc/logwarden/logwarden.yml]
          ports:
            - {name: metrics, containerPort: 9478}
          # Not a liveness probe: health also fails while the cluster is down.
          readinessProbe:
            httpGet: {path: /healthz, port: metrics}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: state, mountPath: /var/lib/logwarden}
            - {name: settings, mountPath: /etc/logwarden}
            - {name: secrets, mountPath: /run/secrets/logwarden}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: settings, configMap: {name: logwarden}}
        - {name: secrets, secret: {secretName: logwarden}}
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: state}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: logwarden
spec:
  clusterIP: None
  selector: {app: logwarden}
  ports:
    - {name: metrics, port: 9478}
