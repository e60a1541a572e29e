package shell

// The files that a language's tools work on.
const (
	goFiles     = "*.go"
	pythonFiles = "*.py *.pyi"
	scriptFiles = "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts *.vue *.svelte"
	styleFiles  = "*.css *.scss *.less"
	webFiles    = scriptFiles + " " + styleFiles + " *.json *.jsonc *.md *.mdx *.yml *.yaml *.html *.graphql"
	cFiles      = "*.c *.h *.cc *.cpp *.cxx *.hpp *.m *.mm *.java *.proto"
)

// codeProgram is the part of the table for formatters, generators, compilers and package managers.
func codeProgram(key string) (p program, ok bool) {
	switch key {
	case "go":
		p = program{sub: true, opaque: true, words: true, chdir: "-C"}
	case "go version", "go list", "go doc", "go vet", "go env", "go help", "go mod graph", "go mod why", "go mod verify",
		"pip list", "pip show", "pip freeze", "pip check", "twine check", "cargo metadata", "cargo tree":
	case "go build", "go test":
		p = program{words: true, out: "-o -coverprofile -cpuprofile -memprofile -trace", opaque: true}
	case "go fmt", "go fix", "golangci-lint fmt":
		p = program{writes: every, here: true, files: goFiles, unless: "-n -diff -d --diff", words: true}
	case "gofmt", "goimports", "gofumpt", "golines":
		p = program{writes: every, files: goFiles, when: "-w", words: true, values: "-r -local -m"}
	case "golangci-lint run":
		p = program{writes: every, here: true, files: goFiles, when: "--fix", values: "-c --config -E --enable -D --disable --timeout"}
	case "go get", "go mod tidy", "go mod edit":
		p = program{also: "go.mod go.sum", words: true, unless: "-diff -json -print", opaque: true}
	case "go mod vendor":
		p = program{also: "vendor", words: true, unless: "-o", opaque: true}
	case "mockgen":
		p = program{out: "-destination --destination", words: true, opaque: true}
	case "stringer":
		p = program{out: "-output", words: true, opaque: true}

	case "black", "blue", "pyink":
		p = program{writes: every, files: pythonFiles, unless: "--check --diff -c --code", values: "-l --line-length -t --target-version --config --include --exclude --extend-exclude --force-exclude -c --code"}
	case "isort":
		p = program{writes: every, files: pythonFiles, unless: "-c --check --check-only --diff --df -d --stdout --show-config --show-files", values: "--profile -l --line-length -s --skip --sp --settings-path -p -m --src"}
	case "ruff":
		p = program{sub: true, writes: every, files: pythonFiles, when: "--fix", unless: "--diff", values: "--config --select --ignore --extend-select --exclude --extend-exclude --line-length --target-version --output-format --stdin-filename"}
	case "ruff format":
		p = program{writes: every, here: true, files: pythonFiles, unless: "--check --diff --stdin-filename"}
	case "ruff check":
		p = program{writes: every, here: true, files: pythonFiles, when: "--fix --fix-only --add-noqa", unless: "--diff --no-fix", out: "-o --output-file"}
	case "autopep8", "yapf", "autoflake", "docformatter":
		p = program{writes: every, files: pythonFiles, when: "-i --in-place", values: "--style --max-line-length --exclude --select --ignore"}
	case "pyupgrade", "reorder-python-imports", "add-trailing-comma", "flynt", "usort format", "ufmt format":
		p = program{writes: every, files: pythonFiles}
	case "2to3":
		p = program{writes: every, files: pythonFiles, when: "-w --write", values: "-f -x"}
	case "pytest", "py.test":
		p = program{writes: none, files: "*.ambr", when: "--snapshot-update", out: "--junitxml --junit-xml --html --log-file", opaque: true}
	case "coverage xml", "coverage json", "coverage lcov", "coverage html", "pip-compile", "uv pip compile", "uv export", "poetry export":
		p = program{out: "-o --output --output-file", into: "-d", opaque: true}
	case "pip install", "pip download", "uv pip install":
		p = program{into: "-t --target -d --dest", values: "-r -c -e -i -f", opaque: true}
	case "uv add", "uv remove", "poetry add", "poetry remove", "pdm add", "pdm remove", "rye add", "rye remove":
		p = program{also: "pyproject.toml uv.lock poetry.lock pdm.lock", unless: "--script", opaque: true}
	case "uv lock", "poetry lock", "poetry update", "pdm lock", "pdm update":
		p = program{also: "uv.lock poetry.lock pdm.lock", unless: "--check --locked --check-exists", opaque: true}
	case "venv", "virtualenv", "uv venv":
		p = program{writes: first, kind: Create, values: "-p --python --prompt", opaque: true}
	case "json.tool":
		p = program{writes: second, values: "--indent"}
	case "nbstripout":
		p = program{writes: every, unless: "--verify -t"}
	case "jupyter nbconvert":
		p = program{writes: every, when: "--inplace", values: "--to --output", into: "--output-dir", opaque: true}

	case "prettier", "oxfmt":
		p = program{writes: every, files: webFiles, when: "-w --write", values: "--config --ignore-path --parser --plugin --log-level --tab-width --print-width --trailing-comma"}
	case "eslint", "oxlint", "standard", "xo", "next lint":
		p = program{writes: every, here: true, files: scriptFiles, when: "--fix", out: "-o --output-file", values: "-c --config --ext --rule -f --format --max-warnings --ignore-path --ignore-pattern --cache-location", opaque: true}
	case "biome format", "biome check", "biome lint":
		p = program{writes: every, here: true, files: scriptFiles + " *.json *.jsonc *.css", when: "--write --fix --apply --apply-unsafe", values: "--config-path"}
	case "stylelint":
		p = program{writes: every, files: styleFiles, when: "--fix", values: "--config"}
	case "dprint fmt", "deno fmt":
		p = program{writes: every, here: true, files: webFiles, unless: "--check", values: "-c --config"}
	case "jscodeshift":
		p = program{writes: every, files: scriptFiles, unless: "-d --dry", values: "-t --transform --parser --extensions", opaque: true}
	case "jest", "vitest", "vitest run", "ava":
		p = program{sub: true, writes: none, files: "*.snap", when: "-u --updateSnapshot --update --update-snapshots", values: "-t -c", out: "--outputFile", opaque: true}
	case "playwright test":
		p = program{writes: none, files: "*-linux.png *-darwin.png *-win32.png", when: "-u --update-snapshots", opaque: true}
	case "tsc":
		p = program{out: "--outFile", into: "--outDir", unless: "--noEmit", words: true, opaque: true}
	case "esbuild", "babel", "swc", "rollup", "terser", "tailwindcss", "postcss", "openapi-typescript", "vite build", "webpack", "quicktype":
		p = program{out: "-o --outfile --out-file --output --out", into: "--outdir --out-dir --outDir --output-path -d", opaque: true}
	case "sass":
		p = program{writes: second, values: "-I -s", opaque: true}

	case "cargo":
		p = program{sub: true, opaque: true, values: "--config --color -Z --manifest-path", chdir: "-C"}
	case "cargo fmt", "cargo fix":
		p = program{writes: none, files: "*.rs", unless: "--check -p --package --manifest-path", opaque: true}
	case "cargo clippy":
		p = program{writes: none, files: "*.rs", when: "--fix", opaque: true}
	case "rustfmt":
		p = program{writes: every, unless: "--check --emit=stdout", values: "--edition --config --config-path --emit"}
	case "cargo add", "cargo remove", "cargo rm":
		p = program{also: "Cargo.toml Cargo.lock", opaque: true}
	case "cargo update", "cargo generate-lockfile":
		p = program{also: "Cargo.lock", opaque: true}
	case "cargo new", "cargo init", "uv init", "poetry new", "mix new", "rails new", "flutter create":
		p = program{writes: first, kind: Create, values: "--name --edition --vcs --python -p --org -t -d", opaque: true}
	case "cargo insta accept":
		p = program{writes: none, files: "*.snap *.snap.new", opaque: true}

	case "cc", "gcc", "g++", "c++", "clang", "clang++", "rustc", "swiftc", "ld", "as", "nasm":
		p = program{out: "-o", values: "-I -L -D -l -W -f -m -s -x -O", opaque: true}
	case "javac", "kotlinc":
		p = program{into: "-d", words: true, opaque: true}
	case "protoc":
		p = program{into: "--go_out --go-grpc_out --python_out --pyi_out --grpc_python_out --java_out --js_out --ts_out --cpp_out", opaque: true}
	case "openapi-generator generate", "openapi-generator-cli generate", "swag init", "buf generate":
		p = program{into: "-o --output", opaque: true}
	case "cmake":
		p = program{sub: true, into: "-B", values: "-D -S -G", opaque: true}
	case "clang-format", "google-java-format", "cmake-format", "swift-format", "swift-format format":
		p = program{sub: true, writes: every, files: cFiles + " *.swift", when: "-i --in-place --replace", unless: "-n", words: true}
	case "clang-tidy":
		p = program{writes: every, when: "-fix --fix --fix-errors", words: true, values: "-p", opaque: true}
	case "rubocop", "standardrb":
		p = program{writes: every, here: true, files: "*.rb *.rake", when: "-a -A -x --auto-correct --autocorrect --autocorrect-all --fix", values: "-c --config --only --except -f --format"}
	case "bundle add", "bundle remove":
		p = program{also: "Gemfile Gemfile.lock", opaque: true}
	case "bundle update", "bundle lock":
		p = program{also: "Gemfile.lock", opaque: true}
	case "php-cs-fixer fix", "phpcbf", "pint", "rector process":
		p = program{writes: every, files: "*.php", unless: "--test", values: "--config --rules --standard", opaque: true}
	case "ktlint":
		p = program{writes: every, here: true, files: "*.kt *.kts", when: "-F --format"}
	case "swiftformat":
		p = program{writes: every, files: "*.swift", unless: "--lint"}
	case "swiftlint":
		p = program{writes: every, here: true, files: "*.swift", when: "--fix --autocorrect"}
	case "dotnet format":
		p = program{writes: none, files: "*.cs", unless: "--verify-no-changes --include", opaque: true}
	case "dart format":
		p = program{writes: every, files: "*.dart", unless: "-o --output", values: "-l -o --output"}
	case "mix format":
		p = program{writes: every, here: true, files: "*.ex *.exs", unless: "--check-formatted"}
	case "zig fmt", "stylua", "nixfmt", "alejandra", "scalafmt", "taplo fmt", "taplo format", "buildifier", "mdformat", "yamlfmt":
		p = program{writes: every, files: "*.zig *.lua *.nix *.scala *.toml *.bzl BUILD *.md *.yml *.yaml", unless: "--check -c --test -lint -dry --mode=check", words: true}
	case "shfmt":
		p = program{writes: every, files: "*.sh *.bash", when: "-w --write", words: true, values: "-i -ln"}
	case "terraform", "tofu":
		p = program{sub: true, opaque: true, words: true, chdir: "-chdir"}
	case "terraform fmt", "tofu fmt":
		p = program{writes: every, files: "*.tf *.tfvars", unless: "-check -write=false", words: true, opaque: true}
	case "terraform plan", "tofu plan":
		p = program{out: "-out", words: true, opaque: true}
	case "buf format":
		p = program{writes: every, here: true, files: "*.proto", when: "-w --write"}
	case "sqlfluff fix", "sqlfluff format":
		p = program{writes: every, here: true, files: "*.sql", values: "-d --dialect"}
	case "markdownlint", "markdownlint-cli2":
		p = program{writes: every, files: "*.md", when: "-f --fix", values: "-c --config -i --ignore"}
	case "codespell", "typos", "misspell":
		p = program{writes: every, files: "*", when: "-w --write-changes", values: "-L -S -I", opaque: true}
	case "ast-grep", "ast-grep run", "ast-grep scan", "semgrep":
		p = program{sub: true, writes: every, files: "*", when: "-U --update-all --autofix", values: "-p --pattern -r --rewrite -l --lang -c --config", opaque: true}
	default:
		return p, false
	}
	return p, true
}

// publishProgram is the part of the table for deploying and publishing. Git,
// the forges, containers and JavaScript's package managers have code of their own.
func publishProgram(key string) (p program, ok bool) {
	switch key {
	case "vercel", "vc":
		p = program{sub: true, act: Deploy, when: "--prod --production --target=production", values: "-t --token -S --scope -e --env -b --build-env -m --meta --target -A", chdir: "--cwd"}
	case "vercel build", "vercel ls", "vercel list", "vercel inspect", "vercel logs", "vercel env", "vercel pull", "vercel dev", "vercel help", "vercel link", "vercel promote status", "vercel rollback status":
		p = program{opaque: true}
	case "netlify deploy", "ntl deploy":
		p = program{act: Deploy, when: "--prod -p --prod-if-unlocked", values: "-d --dir -m --message -s --site -a --auth"}
	case "fly", "flyctl":
		p = program{sub: true, opaque: true, values: "-a --app -c --config -t --access-token"}
	case "fly deploy", "flyctl deploy":
		p = program{act: Deploy, unless: "--build-only"}
	case "wrangler":
		p = program{sub: true, opaque: true, values: "-c --config -e --env", chdir: "--cwd"}
	case "firebase", "gcloud", "aws", "az", "heroku", "kubectl", "helm":
		p = program{sub: true, opaque: true, values: "-P --project --account --configuration --profile --region --token --config -a --app -n --namespace --context"}
	case "vercel promote", "vercel rollback", "vercel redeploy",
		"wrangler deploy", "wrangler publish", "wrangler pages deploy", "wrangler pages publish", "wrangler versions deploy", "wrangler rollback",
		"firebase deploy", "gcloud app deploy", "gcloud run deploy", "gcloud functions deploy", "gcloud beta run deploy",
		"serverless deploy", "sls deploy", "sst deploy", "cdk deploy", "aws-cdk deploy", "sam deploy", "eb deploy", "copilot deploy", "amplify publish", "chalice deploy", "zappa deploy",
		"aws cloudformation deploy", "aws lambda update-function-code", "aws deploy create-deployment",
		"azd deploy", "azd up", "az webapp deploy", "az webapp up", "func azure functionapp publish", "swa deploy",
		"heroku container:release", "railway up", "railway redeploy", "kamal deploy", "kamal redeploy", "cap production deploy", "render deploys create",
		"deployctl deploy", "deno deploy", "supabase functions deploy", "convex deploy", "modal deploy", "shopify app deploy", "eas submit", "eas update",
		"opennextjs-cloudflare deploy", "az containerapp up", "az functionapp deploy", "aws ecs deploy", "aws amplify start-deployment", "gcloud run jobs deploy",
		"shuttle deploy", "spin deploy", "partykit deploy", "trigger.dev deploy", "shopify theme publish", "vapor deploy", "mina deploy", "dep deploy":
		p = program{act: Deploy}
	case "surge":
		p = program{act: Deploy, unless: "--preview", sub: true}
	case "surge list", "surge login", "surge logout", "surge whoami", "surge token", "surge teardown":
	case "gh-pages", "mkdocs gh-deploy", "docusaurus deploy":
		p = program{act: Push, unless: "-n --no-push", values: "-d -b -m"}
	case "hg push", "jj git push", "git-push", "gt submit", "hub push", "sl push":
		p = program{act: Push}
	case "cargo publish", "cargo yank":
		p = program{act: Package, unless: "-n", values: "-p --package"}
	case "twine upload", "uv publish", "poetry publish", "pdm publish", "hatch publish", "flit publish", "rye publish", "maturin publish", "maturin upload", "anaconda upload",
		"gem push", "gem yank", "nuget push", "dotnet nuget push", "mix hex.publish", "dart pub publish", "flutter pub publish", "pod trunk push", "cabal upload", "luarocks upload", "conan upload",
		"lerna publish", "changeset publish", "changesets publish", "np", "jsr publish", "deno publish", "vsce publish", "ovsx publish",
		"helm push", "oras push", "crane push", "ko publish", "buf push", "snapcraft upload", "choco push",
		"nx release publish", "rush publish", "lein deploy", "rebar3 hex publish", "gleam publish", "elm publish", "spago publish", "nimble publish", "opam publish", "stack upload",
		"swift package-registry publish", "wasm-pack publish", "cargo ws publish", "cargo workspaces publish", "ansible-galaxy collection publish", "cog push", "charmcraft upload",
		"crane copy", "crane cp", "regctl image copy", "web-ext sign", "tfx extension publish", "apm publish", "cpan-upload":
		p = program{act: Package}
	case "pack build":
		p = program{act: Package, when: "--publish", opaque: true}
	case "cargo release":
		p = program{act: Package, when: "-x --execute"}
	case "goreleaser release":
		p = program{act: Release, unless: "--snapshot --skip-publish --skip=publish", values: "--skip"}
	case "semantic-release", "release-it":
		p = program{act: Release, unless: "-d --noop --changelog --release-version"}
	case "hub release create", "tea releases create":
		p = program{act: Release}
	default:
		return p, false
	}
	return p, true
}
