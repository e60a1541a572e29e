// Code generated from data/go.toml. DO NOT EDIT.

//go:build !nodata

package catalog

func fillGo(name string, p *Program) {
	switch name {
	case "go":
		p.Chdir = p.Chdir.With("-C")
		p.WholeFlags = true
		p.hasSubcommands = true
	case "go build", "go test":
		p.WholeFlags = true
		p.Out = "-o -coverprofile -cpuprofile -memprofile -trace"
	}
}

func indexGo(string) string { return "" }
