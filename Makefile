# `make build` and `make test` need only Go.

PKG ?= ./...
SHARED ?= ../shared
GOLANGCI_VERSION := v2.15.0
GOLANGCI := $(or $(shell command -v golangci-lint),bin/golangci-lint)

.PHONY: build test test-tools lint lint-scripts catalog rules test-lab test-lab-full conformance bench

build:
	go build -trimpath -o bin/hotc ./cmd/hotc

test:
	go test $(PKG)

# The packages with tests that drive real tools. Needs git and pre-commit.
test-tools:
	go test -tags tools -count 1 $$(git grep -l '^//go:build tools' -- '*_test.go' | xargs dirname | sort -u | sed 's|^|./|')

lint: $(GOLANGCI)
	$(GOLANGCI) run $(PKG)

bin/golangci-lint:
	GOBIN=$(CURDIR)/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

# Needs shellcheck and flake8.
lint-scripts:
	.ci/lint-scripts

# Writes docs/rules.md from the rules' pages.
rules:
	UPDATE=1 go test -count 1 -run TestReference ./analyzer

# Needs Debian's python3-heat.
catalog:
	go generate ./ir/catalog/...

# These need the lab to be up: see testdata/lab/README.md. Its tests share one
# cloud, so packages run one at a time.
test-lab: TAGS := lab
test-lab-full: TAGS := lab labfull
test-lab test-lab-full:
	settings="$$(testdata/lab/lab env)" && eval "$$settings" && \
		go test -tags '$(TAGS)' -count 1 -p 1 -parallel 4 -timeout 2h $(PKG)

# Needs Python 3, and the scorers and their cases in $(SHARED).
conformance: build
	.ci/conformance bin/hotc $(SHARED)

# Measures hotc beside Heat: see docs/performance.md. Rows that lack the lab or
# $(SHARED) say so.
bench: build
	eval "$$(testdata/lab/lab env 2>/dev/null)"; \
		go test -C runtime/internal/bench -tags bench -timeout 1h -run 'TestBench/$(if $(ROWS),^($(subst $() ,|,$(strip $(ROWS))))$$)' \
		-hotc '$(CURDIR)/bin/hotc' -shared '$(abspath $(SHARED))' $(if $(WRITE),-write '$(CURDIR)/docs/performance.md') $(BENCHFLAGS)
