# CLI=terraform, CLI=tofu or CLI=/path/to/either chooses what demo and the tests run.
MIRROR ?= $(HOME)/.terraform.d/patched-mirror
TOOL := go run ./internal/dev/cmd/tool

.PHONY: demo test test-quick test-race test-sweeps crosscheck testacc sandbox bench build install package generate fmt lint check-docs check-release vulncheck

demo: build
	go run ./internal/dev/cmd/demo

test: build
	go test -count=1 -timeout 45m ./...
	$(MAKE) test-race

test-quick:
	go test -short ./...

test-race:
	go test -count=1 -timeout 30m -race -short ./internal/cloudapi/... ./internal/engine/...
	go test -count=1 -timeout 30m -race -short -run 'Calls|Client|Replicants|randomEdits' ./internal/aws/... ./internal/oci/... ./internal/ibm/... ./internal/opc/...

test-sweeps:
	SWEEP=all go test -count=1 -timeout 60m -run TestSafety ./internal/...

crosscheck: build
	go test -count=1 -timeout 30m -tags crosscheck -run Crosscheck ./internal/aws/... ./internal/oci/...

testacc:
	go run ./internal/dev/cmd/testacc

sandbox: build
	go run ./internal/dev/cmd/sandbox

bench: build
	go run ./internal/dev/cmd/bench

build:
	@echo "Building the provider. The first build downloads and compiles three cloud SDKs, which takes a few minutes."
	go build -ldflags='-s -w' -o .build/provider/ .

install: build
	go run ./internal/dev/cmd/install -mirror "$(MIRROR)"

package:
	@mkdir -p .build
	sed "s/targets: .*/targets: [$$(go env GOOS)_$$(go env GOARCH)]/" .goreleaser.yml > .build/goreleaser.yml
	$(TOOL) goreleaser release --config .build/goreleaser.yml --snapshot --clean --skip=sign

generate: build
	go run ./internal/dev/cmd/docs

fmt:
	gofmt -w main.go internal

lint:
	go vet -tags crosscheck ./...
	$(TOOL) golangci-lint run

check-docs: generate
	@test -z "$$(git status --porcelain docs)" || { git status --short docs; echo "docs/ is stale: run make generate and commit the result."; exit 1; }

check-release:
	$(TOOL) goreleaser check
	$(TOOL) actionlint

vulncheck:
	$(TOOL) govulncheck ./...
