// Code generated from data/checks-static.toml. DO NOT EDIT.

//go:build !nodata

package catalog

func fillChecksStatic(name string, p *Program) {
	switch name {
	case "actionlint", "hadolint", "markdownlint", "markdownlint-cli2", "shellcheck", "tflint", "yamllint":
		p.exists = true
		p.Does = "lint"
		p.Source = "other"
	case "astro", "bazel", "bazelisk", "bun", "cabal", "cargo", "dart", "deno", "docker", "docker buildx", "docker compose", "dotnet", "elm", "expo", "flit", "flow", "flutter", "forge", "gatsby", "gem", "git", "go", "hatch", "maturin", "meson", "mix", "nest", "next", "ng", "nuxt", "parcel", "pdm", "poetry", "react-scripts", "stack", "swift", "uv", "vite", "zig":
		p.hasSubcommands = true
	case "astro build", "bun build", "esbuild", "expo export", "gatsby build", "nest build", "next build", "ng build", "nuxt build", "parcel build", "react-scripts build", "rollup", "tsup", "vite build", "webpack":
		p.exists = true
		p.Does = "build"
		p.Source = "js"
	case "astro check", "deno check", "flow check", "svelte-check":
		p.exists = true
		p.Does = "types"
		p.Source = "js"
	case "autopep8", "black", "clang-format", "dprint", "gofmt", "gofumpt", "goimports", "google-java-format", "isort", "php-cs-fixer", "pint", "prettier", "rustfmt", "shfmt", "swift-format", "swiftformat", "yapf":
		p.exists = true
		p.Does = "formats"
	case "bandit", "flake8", "pycodestyle", "pyflakes", "pylint":
		p.exists = true
		p.Does = "lint"
		p.Source = "python"
	case "basedpyright", "mypy", "pyre", "pyrefly", "pyright", "pytype", "ty":
		p.exists = true
		p.Does = "types"
		p.Source = "python"
	case "bazel build", "bazelisk build", "cabal build", "elm make", "flutter build", "forge build", "gfortran", "ghc", "hugo", "latexmk", "nim", "pdflatex", "solc", "stack build", "tectonic", "typst", "xelatex", "zig build":
		p.exists = true
		p.Does = "build"
	case "biome":
		p.exists = true
		p.Does = "formats"
		p.hasSubcommands = true
	case "biome check", "biome ci", "biome lint", "deno lint", "eslint", "next lint", "ng lint", "oxlint", "standard", "stylelint", "tslint", "xo":
		p.exists = true
		p.Does = "lint"
		p.Source = "js"
	case "c++", "cc", "clang", "clang++", "g++", "gcc", "meson compile":
		p.exists = true
		p.Does = "build"
		p.Source = "c"
	case "cargo b", "cargo build", "cargo c", "cargo check", "cargo install", "rustc":
		p.exists = true
		p.Does = "build"
		p.Source = "rust"
	case "cargo clippy":
		p.exists = true
		p.Does = "lint"
		p.Source = "rust"
	case "cargo fix", "cargo fmt":
		p.exists = true
		p.Does = "formats"
		p.Source = "rust"
	case "cargo run", "dotnet run", "go run", "swift run":
		p.exists = true
		p.May = "build"
	case "checkstyle", "detekt", "ktlint":
		p.exists = true
		p.Does = "lint"
		p.Source = "jvm"
	case "clang-tidy", "cppcheck", "cpplint":
		p.exists = true
		p.Does = "lint"
		p.Source = "c"
	case "cmake":
		p.exists = true
		p.Instead = append(p.Instead, []Variant{{With: "--build", Does: "build"}}...)
		p.Source = "c"
	case "compileall", "flit build", "hatch build", "maturin build", "pdm build", "poetry build", "py_compile", "uv build":
		p.exists = true
		p.Does = "build"
		p.Source = "python"
	case "dart analyze", "flutter analyze":
		p.exists = true
		p.Does = "lint types"
	case "docker build", "docker buildx build", "docker compose build":
		p.exists = true
		p.Does = "build"
		p.May = "tests lint types"
	case "dotnet build", "dotnet pack", "dotnet publish", "msbuild":
		p.exists = true
		p.Does = "build"
		p.Source = "dotnet"
	case "dotnet format":
		p.exists = true
		p.Does = "formats"
		p.Instead = append(p.Instead, []Variant{{With: "--verify-no-changes", Does: "lint"}}...)
		p.Source = "dotnet"
	case "errcheck", "go vet", "golint", "revive", "staticcheck":
		p.exists = true
		p.Does = "lint"
		p.Source = "go"
	case "gem build":
		p.exists = true
		p.Does = "build"
		p.Source = "ruby"
	case "git diff":
		p.exists = true
		p.Instead = append(p.Instead, []Variant{{With: "--check", Does: "lint"}}...)
	case "go build", "go install":
		p.exists = true
		p.Does = "build"
		p.Source = "go"
	case "go fix", "go fmt", "go generate", "go mod", "golangci-lint fmt":
		p.exists = true
		p.Does = "formats"
		p.Source = "go"
	case "golangci-lint":
		p.exists = true
		p.Does = "lint"
		p.Source = "go"
		p.hasSubcommands = true
	case "javac", "kotlinc", "scalac":
		p.exists = true
		p.Does = "build"
		p.Source = "jvm"
	case "mix compile":
		p.exists = true
		p.Does = "build"
		p.Source = "elixir"
	case "mix credo":
		p.exists = true
		p.Does = "lint"
		p.Source = "elixir"
	case "mix dialyzer":
		p.exists = true
		p.Does = "types"
		p.Source = "elixir"
	case "mix format":
		p.exists = true
		p.Does = "formats"
		p.Source = "elixir"
	case "php":
		p.exists = true
		p.Instead = append(p.Instead, []Variant{{With: "-l", Does: "lint"}}...)
		p.Source = "php"
	case "phpcs", "phpmd":
		p.exists = true
		p.Does = "lint"
		p.Source = "php"
	case "phpstan", "psalm":
		p.exists = true
		p.Does = "types lint"
		p.Source = "php"
	case "rubocop", "standardrb":
		p.exists = true
		p.Does = "lint"
		p.Source = "ruby"
	case "ruff":
		p.exists = true
		p.Does = "lint"
		p.Source = "python"
		p.hasSubcommands = true
	case "ruff format":
		p.exists = true
		p.Does = "formats"
		p.Source = "python"
	case "srb", "steep":
		p.exists = true
		p.Does = "types"
		p.Source = "ruby"
	case "swift build", "swiftc":
		p.exists = true
		p.Does = "build"
		p.Source = "swift"
	case "swiftlint":
		p.exists = true
		p.Does = "lint"
		p.Source = "swift"
	case "tsc", "tsgo", "vue-tsc":
		p.exists = true
		p.Does = "types build"
		p.Instead = append(p.Instead, []Variant{{With: "--noEmit", Does: "types"}}...)
		p.Source = "js"
	}
}

var signsChecksStatic = []Signed{
	{Signs: Signs{Prints: []Line{
		{Pattern: "*.go:#:#: ", Means: "may-have-failed", Of: "build lint types", Key: ".go:"}}}, Does: "build", Source: "go"},
	{Signs: Signs{Called: "vet"}, Does: "lint", Source: "go"},
	{Signs: Signs{Called: "golangci-lint", Prints: []Line{
		{Pattern: "0 issues.", Means: "passed"},
		{Pattern: "# issues:", Means: "may-have-failed"}}}, Does: "lint", Source: "go"},
	{Signs: Signs{Called: "staticcheck"}, Does: "lint", Source: "go"},
	{Signs: Signs{Called: "tsc", Prints: []Line{
		{Pattern: "Found 0 errors", Means: "started", Of: "build lint types"},
		{Pattern: "Found # error", Means: "may-have-failed", Of: "lint types"},
		{Pattern: "*error TS#:", Means: "may-have-failed", Key: "error TS"}}}, Does: "types build", Source: "js"},
	{Signs: Signs{Called: "eslint", Prints: []Line{
		{Pattern: "✖ # problem* (0 errors", Means: "passed"},
		{Pattern: "✖ # problem", Means: "failed"},
		{Pattern: "ESLint found too many warnings", Means: "failed"}}}, Does: "lint", Source: "js"},
	{Signs: Signs{Called: "oxlint", Prints: []Line{
		{Pattern: "Found # warning* and 0 errors", Means: "passed"}}}, Does: "lint", Source: "js"},
	{Signs: Signs{Called: "stylelint"}, Does: "lint", Source: "js"},
	{Signs: Signs{Called: "biome", Prints: []Line{
		{Pattern: "Checked # file* No fixes applied", Means: "passed"}}}, Does: "lint", Source: "js"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "✔ No ESLint warnings", Means: "passed"}}}, Does: "lint", Source: "js"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "Failed to compile", Means: "may-have-failed"},
		{Pattern: "✓ Compiled successfully", Means: "passed"}}}, Does: "build", Source: "js"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "error during build", Means: "may-have-failed"},
		{Pattern: "✓ built in ", Means: "passed"}}}, Does: "build", Source: "js"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "webpack * compiled with # error", Means: "may-have-failed"}}}, Does: "build", Source: "js"},
	{Signs: Signs{Called: "ruff", Prints: []Line{
		{Pattern: "All checks passed!", Means: "passed"},
		{Pattern: "Found # error* 0 remaining)", Means: "passed"},
		{Pattern: "*.py:#:#: ", Means: "may-have-failed", Key: ".py:"}}}, Does: "lint", Source: "python"},
	{Signs: Signs{Called: "flake8 pylint"}, Does: "lint", Source: "python"},
	{Signs: Signs{Called: "mypy", Prints: []Line{
		{Pattern: "Success: no issues found", Means: "passed"},
		{Pattern: "Found # error* (checked ", Means: "failed"}}}, Does: "types", Source: "python"},
	{Signs: Signs{Called: "pyright", Prints: []Line{
		{Pattern: "0 errors, # warning*, # information", Means: "passed"},
		{Pattern: "# error*, # warning*, # information", Means: "failed"}}}, Does: "types", Source: "python"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "error: could not compile", Means: "may-have-failed", Of: "tests build lint types"},
		{Pattern: "error[E#]", Means: "may-have-failed", Of: "tests build lint types"},
		{Pattern: "Finished *target(s) in ", Means: "passed", Of: "build lint types"}}}, Does: "build", Source: "rust"},
	{Signs: Signs{Called: "clippy"}, Does: "lint", Source: "rust"},
	{Signs: Signs{Called: "ktlint checkstyle"}, Does: "lint", Source: "jvm"},
	{Signs: Signs{Called: "rubocop", Prints: []Line{
		{Pattern: "# file* inspected, no offenses", Means: "passed"},
		{Pattern: "# file* inspected, * corrected", Means: "started"},
		{Pattern: "# file* inspected, # offense", Means: "may-have-failed"}}}, Does: "lint", Source: "ruby"},
	{Signs: Signs{Called: "sorbet"}, Does: "types", Source: "ruby"},
	{Signs: Signs{Called: "phpcs", Prints: []Line{
		{Pattern: "FOUND # ERROR", Means: "may-have-failed"}}}, Does: "lint", Source: "php"},
	{Signs: Signs{Called: "phpstan psalm", Prints: []Line{
		{Pattern: "No errors$", Means: "passed", Of: "types"}}}, Does: "types lint", Source: "php"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "Build succeeded", Means: "passed"},
		{Pattern: "Build FAILED", Means: "may-have-failed", Of: "tests build"},
		{Pattern: "*): error CS#", Means: "may-have-failed", Of: "tests build", Key: ": error"}}}, Does: "build", Source: "dotnet"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "*:#: error: ", Means: "may-have-failed", Of: "build types", Key: ": error"}}}, Does: "build", Source: "c"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "Build complete!", Means: "passed"}}}, Does: "build", Source: "swift"},
	{Signs: Signs{Called: "swiftlint"}, Does: "lint", Source: "swift"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "Compilation error in file", Means: "may-have-failed", Of: "tests build"}}}, Does: "build", Source: "elixir"},
	{Signs: Signs{Called: "credo"}, Does: "lint", Source: "elixir"},
	{Signs: Signs{Called: "dialyzer"}, Does: "types", Source: "elixir"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "ERROR: failed to *solve", Means: "may-have-failed"}}}, Does: "build"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "# issue* found. (ran in", Means: "may-have-failed"}}}, Does: "lint types"},
	{Signs: Signs{Called: "shellcheck"}, Does: "lint", Source: "other"},
}
