# Serves the released policy, also while the learner restarts.
apiVersion: apps/v1
kind: Deployment
metadata: {name: server}
spec:
  replicas: 1
  selector: {matchLabels: {app: server}}
  template:
    metadata: {labels: {app: server}}
    spec:
      # The run's volume can be mounted on one node only.
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {labelSelector: {matchLabels: {app: learner}}, topologyKey: kubernetes.io/hostname}
      containers:
        - name: server
          image: stride
          command: [stride]
          args: [serve, /data/run, --wait, "--listen=0.0.0.0:7601", --certs=/certs, "--metrics=0.0.0.0:9600"]
          ports: [{name: grpc, containerPort: 7601}, {name: metrics, containerPort: 9600}]
          readinessProbe: {tcpSocket: {port: grpc}, periodSeconds: 2}
          livenessProbe: {httpGet: {path: /healthz, port: metrics}, timeoutSeconds: 5, failureThreshold: 6}
          resources: {requests: {cpu: "1", memory: 512Mi}, limits: {memory: 1Gi}}
          volumeMounts: [{name: run, mountPath: /data}, {name: certs, mountPath: /certs, readOnly: true}]
      volumes:
        - {name: run, persistentVolumeClaim: {claimName: run}}
        - {name: certs, secret: {secretName: stride-server, defaultMode: 0440}}
---
apiVersion: v1
kind: Service
metadata: {name: server}
spec:
  selector: {app: server}
  ports: [{name: grpc, port: 7601}, {name: metrics, port: 9600}]
