# `make build` and `make test` need only Go. docs/contributing.md describes the rest.

PKG ?= ./...
# The folder of public templates that testdata/corpus/README.md describes.
CORPUS ?=

# A tool is taken from PATH, else built into bin/ at this version.
bin/actionlint: TOOL := github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
bin/golangci-lint: TOOL := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
bin/goreleaser: TOOL := github.com/goreleaser/goreleaser/v2@v2.11.2
bin/govulncheck: TOOL := golang.org/x/vuln/cmd/govulncheck@v1.11.0
tool = $(if $(shell command -v $(1)),,bin/$(1))
# Before 4.4, make looks for a command on the PATH that it started with: hence `env`.
export PATH := $(PATH):$(CURDIR)/bin

.PHONY: build test test-tools vet lint lint-scripts lint-recipes vulncheck dist deb api rules catalog test-lab test-lab-full test-vm conformance bench

build:
	CGO_ENABLED=0 go build -trimpath -o bin/hotc ./cmd/hotc

test:
	go test $(PKG)

# The packages with tests that drive real tools. Needs git, pre-commit, Neovim, dpkg and Python.
test-tools: $(call tool,goreleaser)
	go test -tags tools -count 1 -timeout 30m $$(git grep -l '^//go:build tools' -- '*_test.go' | xargs dirname | sort -u | sed 's|^|./|')

# No file depends on the processor, so each system is vetted for one. Nothing is
# linked, and the flags are a release's, which then finds its packages compiled.
vet:
	go vet -tags 'bench lab labfull tools' $(PKG)
	GOOS=darwin GOARCH=arm64 CGO_ENABLED=0 go vet -trimpath $(PKG)
	GOOS=windows GOARCH=amd64 CGO_ENABLED=0 go vet -trimpath $(PKG)

lint: $(call tool,golangci-lint)
	env golangci-lint run $(PKG)

# Needs shellcheck and flake8.
lint-scripts:
	.ci/lint-scripts

# Needs Ansible and check-jsonschema.
lint-recipes: $(call tool,actionlint)
	env actionlint examples/ci/github.yml
	check-jsonschema --builtin-schema vendor.gitlab-ci examples/ci/gitlab-ci.yml
	ANSIBLE_CONFIG=cmd/cli/testdata/zuul/ansible.cfg ansible-playbook --syntax-check -i localhost, \
		examples/ci/zuul/playbooks/hotc/plan.yaml examples/ci/zuul/playbooks/hotc/run.yaml </dev/null 2>&1

# Needs jq.
vulncheck: $(call tool,govulncheck)
	.ci/vulncheck $(VULNFLAGS)

# These write to dist/ and publish nothing. A commit with no tag gets a version of its own.
GORELEASE = env goreleaser release --clean $(if $(shell git tag --points-at HEAD),--skip=publish,--snapshot)

dist: $(call tool,goreleaser)
	$(GORELEASE)

deb: $(call tool,goreleaser)
	sed "s/targets: .*/targets: [linux_$$(go env GOARCH)]/" .goreleaser.yaml | $(GORELEASE) --config -

bin/actionlint bin/golangci-lint bin/goreleaser bin/govulncheck:
	GOBIN=$(CURDIR)/bin go install $(TOOL)

# Records what has been added to the command line.
api:
	UPDATE=1 go test -count 1 -run TestSurface ./cmd/cli

# Writes docs/rules.md from the rules' pages.
rules:
	UPDATE=1 go test -count 1 -run TestReference ./analyzer

# Needs Debian's packages of Heat and the services: see internal/types/README.md.
catalog:
	go generate ./internal/schemas ./internal/types/... ./analyzer/internal/cloudinit

# These need the lab to be up: see testdata/lab/README.md. Its tests share one
# cloud, so packages run one at a time.
test-lab: TAGS := lab
test-lab-full: TAGS := lab labfull
test-lab test-lab-full:
	settings="$$(testdata/lab/lab env)" && eval "$$settings" && \
		go test -tags '$(TAGS)' -count 1 -p 1 -parallel 4 -timeout 2h $(PKG)

# Boots the provider library in qemu: see testdata/lab/vm/README.md. CASES narrows it.
test-vm: build
	settings="$$(testdata/lab/lab env)" && eval "$$settings" && testdata/lab/vm/test $(addprefix -k ,$(CASES))

# Prints how far hotc agrees with Heat. The corpus's part needs Python 3.
conformance: $(if $(CORPUS),build)
	go test -C cmd/cli -run '^Test(Conformance|Mistakes)$$' -figures
	$(if $(CORPUS),testdata/corpus/score bin/hotc '$(CORPUS)',@echo 'The public corpus was not scored, since CORPUS is not set.')

# Measures hotc beside Heat: see docs/performance.md. Rows that lack the lab or
# the corpus say so.
bench: build
	eval "$$(testdata/lab/lab env 2>/dev/null)"; \
		go test -C runtime/internal/bench -tags bench -timeout 1h -run 'TestBench/$(if $(ROWS),^($(subst $() ,|,$(strip $(ROWS))))$$)' \
		-hotc '$(CURDIR)/bin/hotc' -corpus '$(abspath $(CORPUS))' $(if $(WRITE),-write '$(CURDIR)/docs/performance.md') $(BENCHFLAGS)
