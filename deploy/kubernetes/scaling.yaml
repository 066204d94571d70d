apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: hallucibot
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: hallucibot}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
  behavior:
    scaleDown:
      stabilizationWindowSeconds: 600   # a pod that stops cuts off streams longer than its drain
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: hallucibot
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: hallucibot}
