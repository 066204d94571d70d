apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: hallucibot
spec:
  selector:
    matchLabels: {app: hallucibot}
  podMetricsEndpoints:
    - port: http
      authorization:
        credentials: {name: hallucibot, key: ADMIN_KEY}   # the key itself, not its hash
