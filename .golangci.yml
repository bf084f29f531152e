version: "2"

run:
  build-tags: [bench, lab, labfull, tools]
  allow-serial-runners: true

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocognit
    - intrange
    - makezero
    - mirror
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - usetesting
  settings:
    depguard:
      # Data moves one way: see docs/architecture.md. Tests may wire the stages together.
      rules:
        ir:
          files: ["${base-path}/ir/**", "!$test"]
          deny:
            - {pkg: github.com/hotc-project/hotc/compiler, desc: ir imports no other stage}
            - {pkg: github.com/hotc-project/hotc/analyzer, desc: ir imports no other stage}
            - {pkg: github.com/hotc-project/hotc/runtime, desc: ir imports no other stage}
            - {pkg: github.com/hotc-project/hotc/lsp, desc: ir imports no other stage}
        compiler:
          files: ["${base-path}/compiler/**", "!$test"]
          deny:
            - {pkg: github.com/hotc-project/hotc/analyzer, desc: the compiler imports only ir}
            - {pkg: github.com/hotc-project/hotc/runtime, desc: the compiler imports only ir}
            - {pkg: github.com/hotc-project/hotc/lsp, desc: the compiler imports only ir}
        analyzer:
          files: ["${base-path}/analyzer/**", "!$test"]
          deny:
            - {pkg: github.com/hotc-project/hotc/compiler, desc: the analyzer imports only ir}
            - {pkg: github.com/hotc-project/hotc/runtime, desc: the analyzer imports only ir}
            - {pkg: github.com/hotc-project/hotc/lsp, desc: the analyzer imports only ir}
        runtime:
          files: ["${base-path}/runtime/**", "!$test", "!${base-path}/runtime/internal/histories/**"]
          deny:
            - {pkg: github.com/hotc-project/hotc/compiler, desc: the runtime imports only ir}
            - {pkg: github.com/hotc-project/hotc/analyzer, desc: the runtime imports only ir}
            - {pkg: github.com/hotc-project/hotc/lsp, desc: the runtime imports only ir}
        lsp:
          files: ["${base-path}/lsp/**", "!$test"]
          deny:
            - {pkg: github.com/hotc-project/hotc/runtime, desc: "the server imports only ir, compiler and analyzer"}
        yaml:
          files: ["$all", "!${base-path}/runtime/internal/cloud/**", "!$test"]
          deny:
            - {pkg: go.yaml.in/yaml/v3, desc: "internal/syntax reads YAML as Heat does; this library is for its tests and for clouds.yaml"}
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      enable-default-rules: true
      rules:
        - name: file-length-limit
          arguments: [{max: 500}]
        - name: use-any
  exclusions:
    generated: strict
    presets: [std-error-handling]
    rules:
      # A type's variable is named after the type, and its package is imported for what it defines.
      - {path: ^internal/types/, linters: [revive], text: "exported var .* should have (comment|its own)|a blank import"}

formatters:
  enable: [gofmt, goimports]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
