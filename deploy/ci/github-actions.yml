# Copy to .github/workflows/specification.yml, and set RIPPLE_URL and RIPPLE_SHA256 below.
# It checks every specification of the repository. It needs no variable, secret or write permission,
# which a pull request from a fork does not get.
name: Specification

on: pull_request

permissions:
  contents: read

env:
  RIPPLE_URL: "" # a linux_amd64 release archive
  RIPPLE_SHA256: "" # its checksum
  APPROVALS: ripple-approvals.json

jobs:
  ripple:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the merge base needs the history
          persist-credentials: false

      - name: Install Ripple
        run: |
          mkdir -p "$RUNNER_TEMP/ripple" && cd "$RUNNER_TEMP/ripple"
          curl --fail --silent --show-error --location --output ripple.tar.gz "${RIPPLE_URL:?set it in this workflow}"
          echo "${RIPPLE_SHA256:?set it in this workflow}  ripple.tar.gz" | sha256sum --check
          tar -xzf ripple.tar.gz ripple
          echo "$PWD" >> "$GITHUB_PATH"

      - name: Gate breaking changes
        run: ripple check --base "refs/remotes/origin/$GITHUB_BASE_REF" --approvals "$APPROVALS" --format github

      - name: Summarize
        if: ${{ !cancelled() }}
        continue-on-error: true # the step above decides
        run: ripple check --base "refs/remotes/origin/$GITHUB_BASE_REF" --approvals "$APPROVALS" --format markdown >> "$GITHUB_STEP_SUMMARY"
