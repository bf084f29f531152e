# `make dist` builds all of this, and `make deb` this machine's part. Nothing is published.
version: 2
project_name: hotc

before:
  hooks:
    - .ci/package-files bin/package

builds:
  - main: ./cmd/hotc
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/hotc-project/hotc/cmd/cli.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    # On one line, which `make deb` replaces.
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs
      - examples
      - {src: bin/package/THIRD-PARTY-LICENSES, strip_parent: true}
      - {src: bin/package/completions, dst: completions}

nfpms:
  - formats: [deb]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: The hotc project
    license: Apache-2.0
    section: devel
    description: |-
      compiler, checker and runner for OpenStack Heat templates
      hotc checks templates and environments offline, writes a plan, and runs it
      on a simulator, on OpenStack directly, or through Heat.
    recommends: [ca-certificates]
    mtime: "{{ .CommitDate }}"
    contents:
      - {src: LICENSE, dst: /usr/share/doc/hotc/copyright}
      - {src: bin/package/THIRD-PARTY-LICENSES, dst: /usr/share/doc/hotc/THIRD-PARTY-LICENSES}
      - {src: README.md, dst: /usr/share/doc/hotc/README.md}
      - {src: CHANGELOG.md, dst: /usr/share/doc/hotc/CHANGELOG.md}
      - {src: docs, dst: /usr/share/doc/hotc/docs, type: tree}
      - {src: examples, dst: /usr/share/doc/hotc/examples, type: tree}
      - {src: bin/package/completions/hotc.bash, dst: /usr/share/bash-completion/completions/hotc}
      - {src: bin/package/completions/hotc.zsh, dst: /usr/share/zsh/vendor-completions/_hotc}
      - {src: bin/package/completions/hotc.fish, dst: /usr/share/fish/vendor_completions.d/hotc.fish}

checksum:
  name_template: SHA256SUMS

snapshot:
  version_template: "{{ incpatch .Version }}-dev.{{ .CommitTimestamp }}.g{{ .ShortCommit }}"

changelog:
  disable: true

release:
  disable: true
