# Where `make install` puts the programs, and what it passes to `bailiff init`.
PREFIX ?= $(HOME)/.local
INIT ?=

# With exactly these flags a build matches `bailiff judge seal`.
BUILD = CGO_ENABLED=0 go build -trimpath -buildvcs=false -ldflags='-s -w -buildid='

.PHONY: build install quick test race lint lint-js cross pins demo bench

build:
	$(BUILD) -o .build/bin/ ./cmd/...

install: build
	mkdir -p '$(PREFIX)/bin'
	install -m 755 .build/bin/bailiff .build/bin/bailiff-hook '$(PREFIX)/bin/'
	'$(PREFIX)/bin/bailiff' init $(INIT) || [ $$? = 5 ] # 5: it has said what is left for you to do

# The packages that decide things and start no built program.
PURE = ./record/... $(addprefix ./internal/,catalog/... claims/evidence claims/reply claims/runs claims/weakened \
	launcher/... policy/... rule/... session/... shell/... sys/... team/procedure)

quick:
	CGO_ENABLED=0 scripts/scratch go test -short $(PURE)

# Tests that need more than Go and git are skipped, and listed at the end.
test:
	CGO_ENABLED=0 scripts/test ./...

# The tests under test/ only drive the built programs, which the detector cannot see into.
race:
	CGO_ENABLED=1 scripts/test -race -short ./internal/... ./record/...

# Each checkout has its own cache: a shared one replays findings with the paths of another checkout.
lint:
	CGO_ENABLED=0 GOLANGCI_LINT_CACHE='$(CURDIR)/.build/lint' golangci-lint run ./...
	CGO_ENABLED=0 go vet -trimpath ./...
	ruff check .
	mypy --strict checker examples internal/repo

# The tools come with the launchers: run `npm install` in test/launchers.
JS_TOOLS ?= test/launchers/node_modules
lint-js:
	'$(JS_TOOLS)/.bin/oxlint' --deny-warnings internal/launcher/opencode/plugin.js packaging/npm/bailiff.mjs
	'$(JS_TOOLS)/.bin/tsc' --allowJs --checkJs --strict --noEmit --skipLibCheck --target es2023 --module preserve \
		--typeRoots '$(JS_TOOLS)/@types' --types node internal/launcher/opencode/plugin.js packaging/npm/bailiff.mjs

cross:
	for os in darwin windows; do for arch in amd64 arm64; do \
		GOOS=$$os GOARCH=$$arch $(BUILD) -o .build/$$os-$$arch/ ./cmd/... || exit 1; \
	done; done

pins: build
	CGO_ENABLED=0 scripts/scratch .build/bin/bailiff pins

demo: build
	@scripts/scratch scripts/demo '$(CURDIR)/.build/bin'

bench:
	scripts/bench
