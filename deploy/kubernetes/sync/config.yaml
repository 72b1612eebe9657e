# The repositories of `ripple sync`: see docs/organization.md. Variables come from the secret `ripple`.
repositories:
  - url: https://ripple:${GIT_TOKEN}@git.example.com/acme/pedal.git
sync_interval: 5m
