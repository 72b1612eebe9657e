# Add to .gitlab-ci.yml, and set RIPPLE_URL and RIPPLE_SHA256 below. A fork does not have the project's CI/CD variables.
# It checks every specification of the repository.
ripple:
  image: buildpack-deps:stable-scm # has git and curl
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    RIPPLE_URL: "" # a linux_amd64 release archive
    RIPPLE_SHA256: "" # its checksum
    GIT_DEPTH: "0" # the merge base needs the history
    APPROVALS: ripple-approvals.json
    BASE: refs/remotes/target/branch
  before_script:
    - curl --fail --silent --show-error --location --output /tmp/ripple.tar.gz "${RIPPLE_URL:?set it in this job}"
    - echo "${RIPPLE_SHA256:?set it in this job}  /tmp/ripple.tar.gz" | sha256sum --check
    - tar -xzf /tmp/ripple.tar.gz -C /usr/local/bin ripple
  script:
    # The policy is read at the tip of the target branch. In a fork's pipeline, origin is the fork.
    - TARGET_URL="${CI_REPOSITORY_URL%"$CI_PROJECT_PATH.git"}$CI_MERGE_REQUEST_PROJECT_PATH.git"
    - git fetch --quiet --no-tags "$TARGET_URL" "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:$BASE"
    - ripple check --base "$BASE" --approvals "$APPROVALS" --format gitlab > ripple-quality.json 2> /dev/null || true
    - ripple check --base "$BASE" --approvals "$APPROVALS" --format junit > ripple-junit.xml 2> /dev/null || true
    - ripple check --base "$BASE" --approvals "$APPROVALS"
  artifacts:
    when: always
    reports:
      codequality: ripple-quality.json
      junit: ripple-junit.xml

# A merge request shows Code Quality findings only if its base commit has a report too.
# That report is empty, because every finding is a change from the target branch.
ripple-baseline:
  image: buildpack-deps:stable-scm
  rules:
    - if: $CI_COMMIT_BRANCH && ($CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH || $CI_COMMIT_REF_PROTECTED == "true")
  variables:
    GIT_STRATEGY: none
  script:
    - echo '[]' > ripple-quality.json
  artifacts:
    expire_in: never # a merge request's base commit may be old
    reports:
      codequality: ripple-quality.json
