// Code generated from data/rust.toml. DO NOT EDIT.

//go:build !nodata

package catalog

func fillRust(name string, p *Program) {
	switch name {
	case "cargo":
		p.exists = true
		p.Role = "package-manager"
		p.Values = p.Values.With("--config --color -Z --manifest-path")
		p.Chdir = p.Chdir.With("-C")
		p.Opaque = true
		p.hasSubcommands = true
	case "cargo add", "cargo remove", "cargo rm":
		p.exists = true
		p.Opaque = true
		p.Rewrites = "Cargo.toml Cargo.lock"
	case "cargo clippy":
		p.exists = true
		p.Role = "formatter"
		p.When = "--fix"
		p.Opaque = true
		p.Writes = "here"
		p.Files = "*.rs"
	case "cargo fix", "cargo fmt":
		p.exists = true
		p.Role = "formatter"
		p.Unless = "--check -p --package --manifest-path"
		p.Opaque = true
		p.Writes = "here"
		p.Files = "*.rs"
	case "cargo generate-lockfile", "cargo update":
		p.exists = true
		p.Opaque = true
		p.Rewrites = "Cargo.lock"
	case "cargo init", "cargo new", "flutter create", "mix new", "poetry new", "rails new", "uv init":
		p.exists = true
		p.Values = p.Values.With("--name --edition --vcs --python -p --org -t -d")
		p.Opaque = true
		p.Writes = "first"
		p.Change = "create"
	case "cargo insta", "flutter", "mix", "poetry", "rails", "uv":
		p.hasSubcommands = true
	case "cargo insta accept":
		p.exists = true
		p.Opaque = true
		p.Writes = "here"
		p.Files = "*.snap *.snap.new"
	case "cargo metadata", "cargo tree":
		p.exists = true
		p.Writes = "nothing"
	case "cargo publish", "cargo yank":
		p.exists = true
		p.Values = p.Values.With("-p --package")
		p.Unless = "-n"
		p.Publishes = "publish"
		p.Manifest = "Cargo.toml"
	case "cargo release":
		p.exists = true
		p.When = "-x --execute"
		p.Publishes = "publish"
		p.Manifest = "Cargo.toml"
	case "rustfmt":
		p.exists = true
		p.Role = "formatter"
		p.Values = p.Values.With("--edition --config --config-path --emit")
		p.Unless = "--check --emit=stdout"
		p.Writes = "every"
	}
}
