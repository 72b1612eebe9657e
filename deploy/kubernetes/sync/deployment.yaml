apiVersion: apps/v1
kind: Deployment
metadata:
  name: ripple-sync
spec:
  # One process at a time uses the clones.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: ripple-sync
  template:
    metadata:
      labels:
        app.kubernetes.io/name: ripple-sync
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        # It listens on no port, so it has no probes. The servers export its state in /metrics.
        - name: sync
          image: ripple
          args: [sync, --watch, --config, /etc/ripple/config.yaml]
          envFrom:
            - secretRef:
                name: ripple
          env:
            - name: GOMEMLIMIT
              value: 1400MiB # git shares the memory limit
          volumeMounts:
            - {name: config, mountPath: /etc/ripple, readOnly: true}
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
          resources:
            requests: {cpu: 250m, memory: 1Gi}
            limits: {cpu: "2", memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
      volumes:
        - name: config
          configMap: {name: ripple-sync}
        - name: data
          persistentVolumeClaim: {claimName: ripple-sync}
        - name: tmp
          emptyDir: {}
