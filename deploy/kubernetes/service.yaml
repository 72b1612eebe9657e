apiVersion: v1
kind: Service
metadata:
  name: ripple
spec:
  selector:
    app.kubernetes.io/name: ripple
  ports:
    - name: http
      port: 80
      targetPort: http
