// Code generated from data/languages.toml. DO NOT EDIT.

//go:build !nodata

package catalog

func fillLanguages(name string, p *Program) {
	switch name {
	case "Rscript", "ruby":
		p.exists = true
		p.Versioned = true
		p.Role = "interpreter"
		p.Launcher = true
		p.Language = "ruby"
		p.Values = p.Values.With("-I -r")
		p.Attached = "-i -M -m -F -C -x"
		p.InOrder = true
		p.Grammar = "interpreter"
		p.Unless = "-c"
		p.Code = "-e -E"
	case "alejandra", "buildifier", "mdformat", "nixfmt", "scalafmt", "stylua", "taplo fmt", "taplo format", "yamlfmt", "zig fmt":
		p.exists = true
		p.Role = "formatter"
		p.WholeFlags = true
		p.Unless = "--check -c --test -lint -dry --mode=check"
		p.Writes = "every"
		p.Files = "*.zig *.lua *.nix *.scala *.toml *.bzl BUILD *.md *.yml *.yaml"
	case "artisan", "buf", "dart", "django-admin", "flask", "manage.py", "openapi-generator", "openapi-generator-cli", "php-cs-fixer", "rector", "sqlfluff", "swag", "taplo", "zig":
		p.hasSubcommands = true
	case "artisan tinker":
		p.exists = true
		p.Language = "php"
		p.Grammar = "console"
		p.Code = "--execute"
	case "as", "c++", "cc", "clang", "clang++", "g++", "gcc", "ld", "nasm", "rustc", "swiftc":
		p.exists = true
		p.Versioned = true
		p.Role = "generator"
		p.Values = p.Values.With("-I -L -D -l -W -f -m -s -x -O")
		p.Opaque = true
		p.Out = "-o"
	case "ast-grep":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-p --pattern -r --rewrite -l --lang -c --config")
		p.When = "-U --update-all --autofix"
		p.Opaque = true
		p.Writes = "every"
		p.Files = "*"
		p.hasSubcommands = true
	case "ast-grep run", "ast-grep scan", "semgrep":
		p.exists = true
		p.Role = "editor"
		p.Values = p.Values.With("-p --pattern -r --rewrite -l --lang -c --config")
		p.When = "-U --update-all --autofix"
		p.Opaque = true
		p.Writes = "every"
		p.Files = "*"
	case "buf format":
		p.exists = true
		p.Role = "formatter"
		p.When = "-w --write"
		p.Writes = "every"
		p.OrHere = true
		p.Files = "*.proto"
	case "buf generate", "openapi-generator generate", "openapi-generator-cli generate", "swag init":
		p.exists = true
		p.Role = "generator"
		p.Opaque = true
		p.Into = "-o --output"
	case "bundle", "dotnet", "mix":
		p.exists = true
		p.Role = "package-manager"
		p.Opaque = true
		p.hasSubcommands = true
	case "bundle add", "bundle remove":
		p.exists = true
		p.Opaque = true
		p.Rewrites = "Gemfile Gemfile.lock"
	case "bundle exec":
		p.exists = true
		p.Launcher = true
	case "bundle lock", "bundle update":
		p.exists = true
		p.Opaque = true
		p.Rewrites = "Gemfile.lock"
	case "clang-format", "cmake-format", "google-java-format", "swift-format format":
		p.exists = true
		p.Versioned = true
		p.Role = "formatter"
		p.WholeFlags = true
		p.When = "-i --in-place --replace"
		p.Unless = "-n"
		p.Writes = "every"
		p.Files = "*.c *.h *.cc *.cpp *.cxx *.hpp *.m *.mm *.java *.proto *.swift"
	case "clang-tidy":
		p.exists = true
		p.Versioned = true
		p.Role = "formatter"
		p.Values = p.Values.With("-p")
		p.WholeFlags = true
		p.When = "-fix --fix --fix-errors"
		p.Opaque = true
		p.Writes = "every"
	case "cmake":
		p.exists = true
		p.Role = "generator"
		p.Values = p.Values.With("-D -S -G")
		p.Opaque = true
		p.Into = "-B"
	case "codespell", "misspell", "typos":
		p.exists = true
		p.Role = "formatter"
		p.Values = p.Values.With("-L -S -I")
		p.When = "-w --write-changes"
		p.Opaque = true
		p.Writes = "every"
		p.Files = "*"
	case "dart format":
		p.exists = true
		p.Role = "formatter"
		p.Values = p.Values.With("-l -o --output")
		p.Unless = "-o --output"
		p.Writes = "every"
		p.Files = "*.dart"
	case "django-admin shell", "flask shell", "manage.py shell", "manage.py shell_plus":
		p.exists = true
		p.Language = "python"
		p.Grammar = "console"
		p.Code = "-c --command"
	case "dotnet format":
		p.exists = true
		p.Role = "formatter"
		p.Unless = "--verify-no-changes --include"
		p.Opaque = true
		p.Writes = "here"
		p.Files = "*.cs"
	case "flutter", "gem", "pod":
		p.exists = true
		p.Role = "package-manager"
		p.Opaque = true
	case "javac", "kotlinc":
		p.exists = true
		p.Role = "generator"
		p.WholeFlags = true
		p.Opaque = true
		p.Into = "-d"
	case "ktlint":
		p.exists = true
		p.Role = "formatter"
		p.When = "-F --format"
		p.Writes = "every"
		p.OrHere = true
		p.Files = "*.kt *.kts"
	case "lua":
		p.exists = true
		p.Role = "interpreter"
		p.Language = "lua"
		p.Values = p.Values.With("-I -r")
		p.Attached = "-i -M -m -F -C -x"
		p.InOrder = true
		p.Grammar = "interpreter"
		p.Unless = "-c"
		p.Code = "-e -E"
	case "markdownlint", "markdownlint-cli2":
		p.exists = true
		p.Role = "formatter"
		p.Values = p.Values.With("-c --config -i --ignore")
		p.When = "-f --fix"
		p.Writes = "every"
		p.Files = "*.md"
	case "mix format":
		p.exists = true
		p.Role = "formatter"
		p.Unless = "--check-formatted"
		p.Writes = "every"
		p.OrHere = true
		p.Files = "*.ex *.exs"
	case "perl":
		p.exists = true
		p.Versioned = true
		p.Role = "interpreter"
		p.Launcher = true
		p.Language = "perl"
		p.Values = p.Values.With("-I -r")
		p.Attached = "-i -M -m -F -C -x"
		p.InOrder = true
		p.Grammar = "interpreter"
		p.Unless = "-c"
		p.Code = "-e -E"
	case "php":
		p.exists = true
		p.Versioned = true
		p.Role = "interpreter"
		p.Launcher = true
		p.Language = "php"
		p.Values = p.Values.With("-d -c")
		p.InOrder = true
		p.Grammar = "interpreter"
		p.Unless = "-l"
		p.Code = "-r"
	case "php-cs-fixer fix", "phpcbf", "pint", "rector process":
		p.exists = true
		p.Role = "formatter"
		p.Values = p.Values.With("--config --rules --standard")
		p.Unless = "--test"
		p.Opaque = true
		p.Writes = "every"
		p.Files = "*.php"
	case "protoc":
		p.exists = true
		p.Role = "generator"
		p.Opaque = true
		p.Into = "--go_out --go-grpc_out --python_out --pyi_out --grpc_python_out --java_out --js_out --ts_out --cpp_out"
	case "rubocop", "standardrb":
		p.exists = true
		p.Role = "formatter"
		p.Values = p.Values.With("-c --config --only --except -f --format")
		p.When = "-a -A -x --auto-correct --autocorrect --autocorrect-all --fix"
		p.Writes = "every"
		p.OrHere = true
		p.Files = "*.rb *.rake"
	case "shfmt":
		p.exists = true
		p.Role = "formatter"
		p.Values = p.Values.With("-i -ln")
		p.WholeFlags = true
		p.When = "-w --write"
		p.Writes = "every"
		p.Files = "*.sh *.bash"
	case "sqlfluff fix", "sqlfluff format":
		p.exists = true
		p.Role = "formatter"
		p.Values = p.Values.With("-d --dialect")
		p.Writes = "every"
		p.OrHere = true
		p.Files = "*.sql"
	case "swift-format":
		p.exists = true
		p.Versioned = true
		p.Role = "formatter"
		p.WholeFlags = true
		p.When = "-i --in-place --replace"
		p.Unless = "-n"
		p.Writes = "every"
		p.Files = "*.c *.h *.cc *.cpp *.cxx *.hpp *.m *.mm *.java *.proto *.swift"
		p.hasSubcommands = true
	case "swiftformat":
		p.exists = true
		p.Role = "formatter"
		p.Unless = "--lint"
		p.Writes = "every"
		p.Files = "*.swift"
	case "swiftlint":
		p.exists = true
		p.Role = "formatter"
		p.When = "--fix --autocorrect"
		p.Writes = "every"
		p.OrHere = true
		p.Files = "*.swift"
	case "terraform", "tofu":
		p.exists = true
		p.Chdir = p.Chdir.With("-chdir")
		p.WholeFlags = true
		p.Opaque = true
		p.hasSubcommands = true
	case "terraform apply", "tofu apply":
		p.exists = true
		p.Synonyms = append(p.Synonyms, []Words{"-auto-approve --auto-approve"}...)
		p.Means = append(p.Means, []Meaning{{Flag: "-destroy", As: "terraform destroy"}, {Flag: "--destroy", As: "terraform destroy"}}...)
	case "terraform fmt", "tofu fmt":
		p.exists = true
		p.Role = "formatter"
		p.WholeFlags = true
		p.Unless = "-check -write=false"
		p.Opaque = true
		p.Writes = "every"
		p.Files = "*.tf *.tfvars"
	case "terraform plan", "tofu plan":
		p.exists = true
		p.WholeFlags = true
		p.Opaque = true
		p.Out = "-out"
	}
}
