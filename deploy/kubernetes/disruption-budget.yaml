apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ripple
spec:
  minAvailable: 1
  # While Neo4j is down no pod is ready, which would otherwise block the drain of a node.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: ripple
