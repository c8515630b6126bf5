apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: run}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 10Gi}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: learner}
spec:
  replicas: 1
  serviceName: learner
  selector: {matchLabels: {app: learner}}
  template:
    metadata: {labels: {app: learner}}
    spec:
      terminationGracePeriodSeconds: 60
      # A restarted learner must return to the node where the server holds the run's volume. Since
      # it matches this rule itself, the first one may go anywhere.
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - labelSelector: {matchExpressions: [{key: app, operator: In, values: [learner, server]}]}
              topologyKey: kubernetes.io/hostname
      containers:
        - name: learner
          image: stride
          command: [stride]
          # With --stay a finished learner goes on serving, so that it is never restarted.
          args: [learner, x2-fleet, --out=/data/run, --threads=8, --stay, "--listen=0.0.0.0:7600", --certs=/certs, "--metrics=0.0.0.0:9600"]
          ports: [{name: grpc, containerPort: 7600}, {name: metrics, containerPort: 9600}]
          readinessProbe: {tcpSocket: {port: grpc}, periodSeconds: 2}
          livenessProbe: {httpGet: {path: /healthz, port: metrics}, timeoutSeconds: 5, failureThreshold: 6}
          resources: {requests: {cpu: "10", memory: 4Gi}, limits: {memory: 8Gi}}
          volumeMounts: [{name: run, mountPath: /data}, {name: certs, mountPath: /certs, readOnly: true}]
      volumes:
        - {name: run, persistentVolumeClaim: {claimName: run}}
        - {name: certs, secret: {secretName: stride-server, defaultMode: 0440}}
---
apiVersion: v1
kind: Service
metadata: {name: learner}
spec:
  selector: {app: learner}
  ports: [{name: grpc, port: 7600}, {name: metrics, port: 9600}]
