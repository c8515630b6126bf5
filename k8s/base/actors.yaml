apiVersion: apps/v1
kind: Deployment
metadata: {name: actor}
spec:
  # No replicas here, so that applying this again does not undo `kubectl scale`.
  selector: {matchLabels: {app: actor}}
  template:
    metadata: {labels: {app: actor}}
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: actor
          image: stride
          command: [stride]
          # Threads follow the CPU limit. With --stay an actor idles when training is complete.
          args: [actor, "--learner=learner:7600", --stay, --certs=/certs, "--metrics=0.0.0.0:9600"]
          ports: [{name: metrics, containerPort: 9600}]
          readinessProbe: {httpGet: {path: /healthz, port: metrics}}
          livenessProbe: {httpGet: {path: /healthz, port: metrics}, timeoutSeconds: 5, failureThreshold: 6}
          resources: {requests: {cpu: "4", memory: 512Mi}, limits: {cpu: "4", memory: 1Gi}}
          volumeMounts: [{name: certs, mountPath: /certs, readOnly: true}]
      volumes:
        - {name: certs, secret: {secretName: stride-actor, defaultMode: 0440}}
---
# Headless, so that Prometheus finds every actor by DNS and needs no access to the API server.
apiVersion: v1
kind: Service
metadata: {name: actor}
spec:
  clusterIP: None
  selector: {app: actor}
  ports: [{name: metrics, port: 9600}]
