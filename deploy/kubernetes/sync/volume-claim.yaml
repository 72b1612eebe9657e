# The clones are a cache: without them, the next run fetches each repository again.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: ripple-sync
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
