apiVersion: 1
providers:
  - {name: ciub, type: file, options: {path: /etc/dashboards}}
