# Where `make install` puts the programs, and what it passes to `bailiff init`.
PREFIX ?= $(HOME)/.local
INIT ?=

BUILD = CGO_ENABLED=0 go build -trimpath -ldflags='-s -w'

.PHONY: build install test race lint cross demo bench

build:
	$(BUILD) -o .build/bin/ ./cmd/...

install: build
	mkdir -p '$(PREFIX)/bin'
	install -m 755 .build/bin/bailiff .build/bin/bailiff-hook '$(PREFIX)/bin/'
	'$(PREFIX)/bin/bailiff' init $(INIT)

# Tests that need more than Go and git are skipped, and listed at the end.
test:
	CGO_ENABLED=0 scripts/test ./...

race:
	CGO_ENABLED=1 scripts/test -race -short ./...

lint:
	golangci-lint run ./...
	CGO_ENABLED=0 go vet -trimpath ./...

cross:
	for os in darwin windows; do for arch in amd64 arm64; do \
		GOOS=$$os GOARCH=$$arch $(BUILD) -o .build/$$os-$$arch/ ./cmd/... || exit 1; \
	done; done

demo: build
	@scripts/scratch scripts/demo '$(CURDIR)/.build/bin'

bench:
	scripts/bench
