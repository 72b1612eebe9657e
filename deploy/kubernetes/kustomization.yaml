# Ripple's servers for a Neo4j that you run, or Aura. Create the secret first: see docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - service.yaml
  - disruption-budget.yaml
# List your repositories in sync/config.yaml, or remove the component if CI uploads every revision.
components:
  - sync
images:
  - name: ripple
    newName: registry.example.com/ripple
    newTag: your-version
