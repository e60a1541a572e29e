// Code generated from data/go.toml. DO NOT EDIT.

//go:build !nodata

package catalog

func fillGo(name string, p *Program) {
	switch name {
	case "go":
		p.exists = true
		p.Role = "package-manager"
		p.Chdir = p.Chdir.With("-C")
		p.WholeFlags = true
		p.Opaque = true
		p.hasSubcommands = true
	case "go build", "go test":
		p.exists = true
		p.WholeFlags = true
		p.Opaque = true
		p.Out = "-o -coverprofile -cpuprofile -memprofile -trace"
	case "go doc", "go env", "go help", "go list", "go mod graph", "go mod verify", "go mod why", "go version", "go vet":
		p.exists = true
		p.Writes = "nothing"
	case "go fix", "go fmt", "golangci-lint fmt":
		p.exists = true
		p.Role = "formatter"
		p.WholeFlags = true
		p.Unless = "-n -diff -d --diff"
		p.Writes = "every"
		p.OrHere = true
		p.Files = "*.go"
	case "go get", "go mod edit", "go mod tidy":
		p.exists = true
		p.WholeFlags = true
		p.Unless = "-diff -json -print"
		p.Opaque = true
		p.Rewrites = "go.mod go.sum"
	case "go mod", "golangci-lint", "goreleaser":
		p.hasSubcommands = true
	case "go mod vendor":
		p.exists = true
		p.WholeFlags = true
		p.Unless = "-o"
		p.Opaque = true
		p.Rewrites = "vendor"
	case "go run", "go tool":
		p.exists = true
		p.Values = p.Values.With("-tags -ldflags -modfile")
		p.WholeFlags = true
		p.Opaque = true
		p.Runs = 1
	case "gofmt", "gofumpt", "goimports", "golines":
		p.exists = true
		p.Role = "formatter"
		p.Values = p.Values.With("-r -local -m")
		p.WholeFlags = true
		p.When = "-w"
		p.Writes = "every"
		p.Files = "*.go"
	case "golangci-lint run":
		p.exists = true
		p.Role = "formatter"
		p.Values = p.Values.With("-c --config -E --enable -D --disable --timeout")
		p.When = "--fix"
		p.Writes = "every"
		p.OrHere = true
		p.Files = "*.go"
	case "goreleaser release":
		p.exists = true
		p.Values = p.Values.With("--skip")
		p.Unless = "--snapshot --skip-publish --skip=publish"
		p.Publishes = "release"
	case "mockgen":
		p.exists = true
		p.Role = "generator"
		p.WholeFlags = true
		p.Opaque = true
		p.Out = "-destination --destination"
	case "stringer":
		p.exists = true
		p.Role = "generator"
		p.WholeFlags = true
		p.Opaque = true
		p.Out = "-output"
	}
}
