apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - deployment.yaml
  - volume-claim.yaml
# The name gets a hash of the content, so an edit restarts the pod.
configMapGenerator:
  - name: ripple-sync
    files: [config.yaml]
