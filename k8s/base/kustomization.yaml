# Needs the secrets stride-server, stride-actor and stride-grafana: see docs/fleet.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: stride
resources: [namespace.yaml, learner.yaml, actors.yaml, server.yaml, monitoring.yaml, network.yaml]
images:
  - {name: stride, newName: stride, newTag: latest}
configMapGenerator:
  - name: prometheus
    files: [monitoring/prometheus.yml, monitoring/alerts.yml]
  - name: grafana
    files: [monitoring/datasource.yml, monitoring/provider.yml, monitoring/dashboard.json]
patches:
  - target: {kind: Deployment|StatefulSet}
    patch: |
      - op: add
        path: /spec/template/spec/automountServiceAccountToken
        value: false
      - op: add
        path: /spec/template/spec/securityContext
        value:
          runAsNonRoot: true
          runAsUser: 10001
          runAsGroup: 10001
          fsGroup: 10001
          fsGroupChangePolicy: OnRootMismatch
          seccompProfile: {type: RuntimeDefault}
      - op: add
        path: /spec/template/spec/containers/0/securityContext
        value: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
