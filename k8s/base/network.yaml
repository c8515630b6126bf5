# Pods may reach each other and DNS, and nothing else. What they accept is opened rule by rule.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: closed}
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - to: [{podSelector: {}}]
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: rollouts}
spec:
  podSelector: {matchLabels: {app: learner}}
  ingress: [{from: [{podSelector: {matchLabels: {app: actor}}}], ports: [{port: 7600}]}]
---
# Robots come from outside the cluster, and need a certificate.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: robots}
spec:
  podSelector: {matchLabels: {app: server}}
  ingress: [{ports: [{port: 7601}]}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: scraping}
spec:
  podSelector: {matchExpressions: [{key: app, operator: In, values: [learner, actor, server]}]}
  ingress: [{from: [{podSelector: {matchLabels: {app: prometheus}}}], ports: [{port: 9600}]}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: dashboards}
spec:
  podSelector: {matchLabels: {app: prometheus}}
  ingress: [{from: [{podSelector: {matchLabels: {app: grafana}}}], ports: [{port: 9090}]}]
