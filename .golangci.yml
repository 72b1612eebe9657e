version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nilnesserr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      # These write to buffers, or to writers whose Flush reports the failure.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - (*bufio.Writer).Write
        - (*bufio.Writer).WriteByte
        - (*bufio.Writer).WriteString
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports point one way, down the flow in docs/architecture.md.
    depguard:
      rules:
        core-does-no-io:
          files:
            - "**/internal/{base,ess}/**"
            - "**/internal/{delta,gate,project,graph,impact,analysis,history,comparison,changelog,graphview}/**"
            - "!$test"
          deny:
            - { pkg: os, desc: the core does no I/O }
            - { pkg: net, desc: the core does no I/O }
            - { pkg: database/sql, desc: the core does not depend on a store }
        # A lax rule allows only the listed packages of Ripple, and any third-party package.
        base:
          files: ["**/internal/base/**", "!$test"]
          list-mode: lax
          allow: [ripple/internal/base]
          deny:
            - { pkg: ripple, desc: base packages depend on no other layer }
        compilation:
          files: ["**/internal/source/**", "**/internal/ess/{syntax,predicate,compile,model}/**", "!$test"]
          list-mode: lax
          allow:
            - ripple/internal/base
            - ripple/internal/source
            - ripple/internal/ess/syntax
            - ripple/internal/ess/predicate
            - ripple/internal/ess/model
            - ripple/query/input
          deny:
            - { pkg: ripple, desc: compilation is the first phase }
        language:
          files: ["**/internal/ess/**", "**/internal/{delta,gate,project}/**", "!$test"]
          list-mode: lax
          allow: [ripple/internal/base, ripple/internal/source, ripple/internal/ess, ripple/internal/delta, ripple/internal/project, ripple/query/input]
          deny:
            - { pkg: ripple, desc: "the language packages, delta, gate and project are below the graph" }
        engine:
          files: ["**/internal/{graph,impact,analysis,history,comparison,changelog,graphview,report}/**", "!$test"]
          deny:
            - { pkg: ripple/internal/store, desc: the engine does not depend on a store }
            - { pkg: ripple/internal/reader, desc: reader is above the engine }
            - { pkg: ripple/internal/config, desc: only the command line reads settings }
        report:
          files: ["**/*.go", "!**/query/*.go", "!$test"]
          deny:
            - { pkg: ripple/internal/report, desc: only query writes reports }
        reader:
          files: ["**/*.go", "!**/query/*.go", "!$test"]
          deny:
            - { pkg: ripple/internal/reader, desc: only query calls reader }
        internal-packages:
          files: ["**/internal/**", "!**/internal/{cli,demo,dev}/**", "!$test"]
          deny:
            - { pkg: ripple/query$, desc: "query is above the internal packages, except its leaf packages api and input" }
            - { pkg: ripple/ingest, desc: ingest is above the internal packages }
            - { pkg: ripple/web, desc: web and webhook are above the internal packages }
            - { pkg: ripple/internal/cli, desc: the command line is the top layer }
        public-packages:
          files: ["**/{query,ingest}/*.go", "!$test"]
          deny:
            - { pkg: ripple/query$, desc: code that query and ingest share belongs in an internal package }
            - { pkg: ripple/ingest, desc: code that query and ingest share belongs in an internal package }
            - { pkg: ripple/internal/config, desc: only the command line reads settings }
        front-ends:
          files: ["**/internal/cli/**", "**/web/**", "!$test"]
          list-mode: lax
          allow: [ripple/internal/config, ripple/internal/demo, ripple/internal/cli, ripple/internal/base/diag]
          deny:
            - { pkg: ripple/internal, desc: the command line and the API call only the public packages }
        development-packages:
          files: ["**/*.go", "!$test", "!**/internal/dev/**", "!**/storetest/**", "!**/deploy/**"]
          deny:
            - { pkg: ripple/internal/dev, desc: development packages are not linked into the program }
            - { pkg: ripple/internal/store/storetest, desc: storetest is for tests }
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [ripple]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
