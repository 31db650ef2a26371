# Tools are built from the pins in .ci/ into a folder that git ignores.
TOOLS := .cache/tools
PROVIDER := e2e/provider/node_modules/.package-lock.json
DEMO_DIR ?= .cache/demo
PACKAGES ?= ./...
PREFIX ?= $(HOME)/.local
TARGETS = linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
VERSION := $(patsubst v%,%,$(shell git describe --tags --match 'v[0-9]*' --dirty 2>/dev/null))

# Every build has the release's flags, also those that tests start, so that all share Go's build cache.
export GOFLAGS ?= -trimpath
export CGO_ENABLED ?= 0
# A named version stands in for what Go would record of the checkout, which differs between clones.
STAMP = $(if $(VERSION),-buildvcs=false) -ldflags '-s -w -X assent/internal/cli.stampedVersion=$(VERSION)'

.PHONY: help build install dist keep-release demo test generate check-generated lint bench limits screenshots demo-pictures conformance switch-off faults race race-service gitea mailpit

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-16s %s\n", $$1, $$2 }' Makefile

build: ## Build bin/assent
	go build $(STAMP) -o bin/assent ./cmd/assent

install: build ## Install the program and its completions under PREFIX, which is ~/.local unless given
	@$(call put,755,bin/assent,bin/assent)
	@$(call put,644,internal/cli/usage/scripts/assent.bash,share/bash-completion/completions/assent)
	@$(call put,644,internal/cli/usage/scripts/assent.zsh,share/zsh/site-functions/_assent)
	@$(call put,644,internal/cli/usage/scripts/assent.fish,share/fish/vendor_completions.d/assent.fish)
	@case ":$$PATH:" in *":$(PREFIX)/bin:"*) ;; *) echo 'To run it by name: export PATH="$(PREFIX)/bin:$$PATH"' ;; esac

put = mkdir -p "$(DESTDIR)$(PREFIX)/$(dir $3)" && install -m $1 $2 "$(DESTDIR)$(PREFIX)/$3" && echo "Installed $(DESTDIR)$(PREFIX)/$3"

dist: ## Write a release's archives and their checksums to dist/ (TARGETS narrows it; VERSION names it)
	go run ./cmd/dist -version "$(or $(VERSION),dev)" -targets "$(TARGETS)" -- $(STAMP)

keep-release: ## Write what release VERSION promises, for tests to hold later ones to (OVERWRITE=yes replaces it)
	@.ci/install postgres
	ASSENT_KEEP_VERSION="$(VERSION)" ASSENT_KEEP_OVERWRITE="$(OVERWRITE)" go test -count=1 -tags keep -run '^TestKeepRelease$$' ./e2e/server

demo: build ## Serve the worked example (DEMO_DIR holds its data; ARGS adds flags)
	@.ci/install postgres
	exec bin/assent serve --demo --data-dir "$(DEMO_DIR)" $(ARGS)

test: $(TOOLS)/gotestsum $(TOOLS)/golangci-lint ## Run every test, write junit.xml, and gate this checkout by it (PACKAGES narrows it)
	@rm -f junit.xml
	@.ci/install postgres chromium git node pgbouncer curl
	@$(MAKE) --silent $(PROVIDER)
	go run ./e2e/testenv/run .ci/test $(TOOLS) $(PACKAGES)

gitea mailpit screenshots: export PATH := $(PATH):$(CURDIR)/$(TOOLS)
gitea: ## Run the tests of pull requests and of sign-in on a real Gitea, which it installs through micromamba
	@.ci/install postgres git
	@.ci/install-conda $(TOOLS) gitea
	go run ./e2e/testenv/run go test -count=1 -vet=off -timeout=30m -tags gitea -run '^TestGitea$$' ./e2e/forge

mailpit: ## Send mail with TLS and a password to a real SMTP server, which it installs through micromamba
	@.ci/install-conda $(TOOLS) mailpit
	go test -count=1 -vet=off -tags mailpit -run '^TestMailpit$$' ./internal/infra/notify

# Run from its own folder, go test shows which cases were left out.
conformance: ## Run the conformance cases against the server at URL (docs/reference/conformance.md)
	@test -n "$(URL)" || { echo "Name the server: make conformance URL=http://127.0.0.1:8080" >&2; exit 2; }
	@.ci/install git
	cd e2e/conformance && ASSENT_CONFORMANCE_URL="$(URL)" go test -count=1 -timeout=30m

switch-off: ## Switch off each rule of the gate in a test build, and require that a conformance case fails
	@.ci/install postgres git
	go test -count=1 -timeout=30m -v -tags switches,switchoff -run '^TestEveryRuleIsMissed$$' ./e2e/conformance

faults: ## Run the tests of crashes and lost replies for many rounds (ROUNDS, SEED)
	@.ci/install postgres git
	ASSENT_FAULT_ROUNDS=$(or $(ROUNDS),20) ASSENT_FAULT_SEED=$(or $(SEED),$$(date +%s)) go test -count=1 -timeout=2h -v ./e2e/faults

# The program that the tests start is built with it too, and ends at its first race. The tests that are left out
# measure or cap the memory of a usual build, or install one.
race race-service: export CGO_ENABLED = 1
race race-service: export GORACE = halt_on_error=1 atexit_sleep_ms=0
race: ## Run the tests with the race detector, which needs a C compiler (PACKAGES and RUN narrow it)
	@.ci/install postgres chromium git node pgbouncer curl cc
	@$(MAKE) --silent $(PROVIDER)
	go test -race -count=1 -timeout=2h -run '$(RUN)' -skip '^(TestEachLimitFromBothSides|TestInstall.*)$$' $(PACKAGES)

# The detector compiles again all that a test imports. That is nearly all of the time, so it is not optimised.
race-service: ## Run only the store and the service with the race detector, on PostgreSQL
	@.ci/install postgres cc
	go test -race -gcflags='all=-N -l -dwarf=false' -count=1 -vet=off ./internal/store/cache ./e2e/race

limits: ## Try each limit of docs/reference/limits.md from both sides, also those that take minutes
	@.ci/install postgres git
	ASSENT_LIMITS=all go test -count=1 -timeout=30m -v -run '^TestEachLimitFromBothSides$$' ./e2e/server

generate: $(TOOLS)/sqlc $(TOOLS)/templ ## Write the Go code of the SQL queries and the templates, and the manual's generated pages
	$(TOOLS)/sqlc generate
	$(TOOLS)/templ generate
	@.ci/install postgres
	go test -count=1 ./e2e/cli -run '^TestTheGeneratedPagesAreCurrent$$' -rewrite-pages

check-generated: $(TOOLS)/sqlc $(TOOLS)/templ ## Fail if that Go code is out of date (make test checks the pages)
	@.ci/check-generated $(TOOLS)

# The compiler and the linters spend less time on garbage, for more memory. Only one package is
# vetted with `switches`, since under that tag all that imports it would be compiled a second time.
lint: export GOGC = 400
lint: $(TOOLS)/golangci-lint $(TOOLS)/templ ## Run golangci-lint and go vet, and check the templates' format
	$(TOOLS)/golangci-lint run $(PACKAGES)
	go vet -tags gitea,keep,mailpit,self,screenshots,switchoff $(PACKAGES)
	go vet -tags switches ./internal/rules/ruletoggle
	@.ci/check-templates $(TOOLS)

# One package at a time, so that benchmarks do not compete for the processor.
bench: export PATH := $(PATH):$(CURDIR)/$(TOOLS)
bench: ## Run the benchmarks, some of which compare with opa (PACKAGES and RUN narrow it)
	@.ci/install postgres
	@.ci/install-opa $(TOOLS)
	go test -p 1 -timeout=2h -run '^$$' -bench '$(or $(RUN),.)' $(PACKAGES)

screenshots: ## Renew the manual's pictures from the demo and from Gitea (ASSENT_SCREENSHOTS=/a/folder writes every page there instead)
	@.ci/install postgres chromium git emoji
	go test -count=1 -tags screenshots -run TestScreenshots ./e2e/pages
ifndef ASSENT_SCREENSHOTS
	@.ci/install-conda $(TOOLS) gitea
	go test -count=1 -tags gitea,screenshots -run TestScreenshot ./e2e/forge
endif

demo-pictures: ## Renew the screenshots that the demo's tests attach, from its made-up page
	@.ci/install postgres chromium
	go test -count=1 -tags screenshots -run TestDemoPictures ./e2e/pages

$(PROVIDER): e2e/provider/package.json e2e/provider/package-lock.json
	@echo "Installing the tests' npm packages into e2e/provider/node_modules"
	cd e2e/provider && npm ci --ignore-scripts --no-audit --no-fund

$(TOOLS)/sqlc: .ci/tools.mod .ci/tools.sum
	go build -modfile=$< -ldflags=-w -o $@ github.com/sqlc-dev/sqlc/cmd/sqlc

$(TOOLS)/templ: .ci/tools.mod .ci/tools.sum
	go build -modfile=$< -ldflags=-w -o $@ github.com/a-h/templ/cmd/templ

$(TOOLS)/gotestsum: .ci/tools.mod .ci/tools.sum
	go build -modfile=$< -ldflags=-w -o $@ gotest.tools/gotestsum

# The linter has a modfile to itself, so that other tools do not raise the versions it was released with.
$(TOOLS)/golangci-lint: .ci/lint.mod .ci/lint.sum
	go build -modfile=$< -ldflags=-w -o $@ github.com/golangci/golangci-lint/v2/cmd/golangci-lint
