apiVersion: 1
providers:
  - {name: stride, type: file, options: {path: /dashboards}}
