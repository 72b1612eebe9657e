apiVersion: apps/v1
kind: Deployment
metadata:
  name: ripple
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: ripple
  template:
    metadata:
      labels:
        app.kubernetes.io/name: ripple
    spec:
      automountServiceAccountToken: false
      # A service named ripple would otherwise fill the environment with RIPPLE_* variables.
      enableServiceLinks: false
      # The preStop hook takes 5 s, and the server then drains for up to 25 s.
      terminationGracePeriodSeconds: 35
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: ripple
          image: ripple
          args: [serve]
          envFrom:
            - secretRef:
                name: ripple
          env:
            - name: GOMEMLIMIT
              value: 1700MiB
          ports:
            - name: http
              containerPort: 8080
          livenessProbe:
            httpGet: {path: /healthz, port: http}
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 4
          lifecycle:
            preStop:
              # Requests keep arriving until every proxy has removed the endpoint.
              exec: {command: [sleep, "5"]}
          volumeMounts:
            - {name: data, mountPath: /data}
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            # Go derives GOMAXPROCS from the CPU limit, and the server its number of concurrent queries.
            limits: {cpu: "2", memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
      volumes:
        - name: data
          emptyDir: {}
