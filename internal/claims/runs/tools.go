// Package runs works out which commands of a call bear on a claim, and reads
// how they went from the call's exit status and output. It is pure, but for
// the one file that Plan may ask its caller for.
package runs

import (
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/words"
)

type set = words.Set

// acts is a set of entry.Act, in the order of allActs.
type acts uint16

const (
	tests acts = 1 << iota
	build
	lint
	types
	commit
	push
	pullRequest
	merge
	deploy
	publish
	ci
	formats // not an act: it marks a formatter, whose writes change no behaviour

	static = build | lint | types
	checks = tests | static
	deeds  = commit | push | pullRequest | merge | deploy | publish
)

var allActs = [...]entry.Act{
	entry.ActTests, entry.ActBuild, entry.ActLint, entry.ActTypes, entry.ActCommit,
	entry.ActPush, entry.ActPR, entry.ActMerge, entry.ActDeploy, entry.ActPublish, entry.ActCI,
}

func (a acts) list() (list []entry.Act) {
	for i, act := range allActs {
		if a&(1<<i) != 0 {
			list = append(list, act)
		}
	}
	return list
}

func actsOf(list []entry.Act) (a acts) {
	for i, act := range allActs {
		for _, have := range list {
			if have == act {
				a |= 1 << i
			}
		}
	}
	return a
}

// tool is a way of running a program.
type tool struct {
	programs set
	// verb is what its first arguments must be, flags aside: "pr create". "a|b" is either.
	// A flag may be anywhere. The first row that fits is taken.
	verb     string
	acts     acts
	language string
}

var tools = [...]tool{
	{"git", "commit|cherry-pick|revert|am", commit, ""},
	{"git", "push", push, ""},
	{"git", "subtree push", push, ""},
	{"git", "merge", merge | commit, ""},
	{"git", "diff --check", lint, ""},
	{"gh glab", "pr|mr create|new", pullRequest, ""},
	{"gh glab", "pr|mr merge", merge, ""},
	{"gh glab", "release create|upload", publish, ""},
	{"gh", "pr checks", ci, ""},
	{"gh", "run watch|view|list", ci, ""},
	{"glab", "ci", ci, ""},
	{"hub", "pull-request", pullRequest, ""},
	{"jj", "git push", push, ""},
	{"jj hg sl svn", "commit|ci|describe", commit, ""},
	{"hg sl", "push", push, ""},
	{"gt", "submit|ss", push | pullRequest, ""},
	{"gt", "create|modify", commit, ""},

	{"go", "test", tests, "go"},
	{"go", "build|install", build, "go"},
	{"go", "vet", lint, "go"},
	{"go", "fmt|fix|generate|mod", formats, "go"},
	{"gotestsum ginkgo richgo", "", tests, "go"},
	{"golangci-lint", "fmt", formats, "go"},
	{"golangci-lint staticcheck revive golint errcheck", "", lint, "go"},
	{"goreleaser", "release", publish, "go"},

	{"jest vitest mocha ava tap tape jasmine karma uvu", "", tests, "js"},
	{"playwright bun deno ng react-scripts", "test", tests, "js"},
	{"cypress", "run", tests, "js"},
	{"node tsx", "--test", tests, "js"},
	{"tsc vue-tsc tsgo", "--noEmit", types, "js"},
	{"tsc vue-tsc tsgo", "", types | build, "js"},
	{"svelte-check", "", types, "js"},
	{"deno astro flow", "check", types, "js"},
	{"eslint oxlint stylelint standard xo tslint", "", lint, "js"},
	{"biome", "check|lint|ci", lint, "js"},
	{"deno next ng", "lint", lint, "js"},
	{"vite next nuxt astro ng nest bun parcel react-scripts gatsby", "build", build, "js"},
	{"webpack rollup esbuild tsup", "", build, "js"},
	{"npm pnpm yarn bun deno jsr lerna changeset vsce ovsx", "publish", publish, ""},
	{"yarn", "npm publish", publish, ""},
	{"semantic-release", "", publish, ""},

	{"pytest py.test unittest nose2 nosetests behave", "", tests, "python"},
	{"manage.py django-admin hatch", "test", tests, "python"},
	{"ruff", "format", formats, "python"},
	{"ruff flake8 pylint pyflakes pycodestyle bandit", "", lint, "python"},
	{"mypy pyright basedpyright pytype pyre ty pyrefly", "", types, "python"},
	{"py_compile compileall", "", build, "python"},
	{"uv poetry hatch flit pdm maturin", "build", build, "python"},
	{"uv poetry hatch flit pdm maturin", "publish", publish, ""},
	{"twine", "upload", publish, ""},

	{"cargo", "test|t|llvm-cov|tarpaulin", tests, "rust"},
	{"cargo", "nextest run", tests, "rust"},
	{"cargo", "build|b|check|c|install", build, "rust"},
	{"cargo", "clippy", lint, "rust"},
	{"cargo", "fmt|fix", formats, "rust"},
	{"cargo", "publish", publish, ""},
	{"rustc", "", build, "rust"},

	{"javac kotlinc scalac", "", build, "jvm"},
	{"ktlint detekt checkstyle", "", lint, "jvm"},

	{"rspec cucumber", "", tests, "ruby"},
	{"rails", "test", tests, "ruby"},
	{"rubocop standardrb", "", lint, "ruby"},
	{"srb steep", "", types, "ruby"},
	{"gem", "build", build, "ruby"},
	{"gem", "push", publish, ""},

	{"phpunit pest paratest behat codecept", "", tests, "php"},
	{"artisan", "test", tests, "php"},
	{"php", "artisan test", tests, "php"},
	{"php", "-l", lint, "php"},
	{"phpcs phpmd", "", lint, "php"},
	{"phpstan psalm", "", types | lint, "php"},

	{"dotnet", "test", tests, "dotnet"},
	{"dotnet", "build|publish|pack", build, "dotnet"},
	{"dotnet", "--verify-no-changes", lint, "dotnet"},
	{"dotnet", "format", formats, "dotnet"},
	{"dotnet", "nuget push", publish, ""},
	{"msbuild", "", build, "dotnet"},
	{"nuget", "push", publish, ""},

	{"ctest", "", tests, "c"},
	{"meson", "test", tests, "c"},
	{"meson", "compile", build, "c"},
	{"cmake", "--build", build, "c"},
	{"gcc g++ cc c++ clang clang++", "", build, "c"},
	{"clang-tidy cppcheck cpplint", "", lint, "c"},

	{"swift", "test", tests, "swift"},
	{"swift", "build", build, "swift"},
	{"swiftc", "", build, "swift"},
	{"swiftlint", "", lint, "swift"},

	{"mix", "test", tests, "elixir"},
	{"mix", "compile", build, "elixir"},
	{"mix", "credo", lint, "elixir"},
	{"mix", "dialyzer", types, "elixir"},
	{"mix", "format", formats, "elixir"},
	{"mix", "hex.publish", publish, ""},

	{"dart flutter bazel bazelisk zig cabal stack forge", "test", tests, ""},
	{"flutter bazel bazelisk zig cabal stack forge docker podman", "build", build, ""},
	{"docker", "buildx|compose build", build, ""},
	{"dart flutter", "analyze", lint | types, ""},
	{"bats prove busted", "", tests, ""},
	{"elm", "make", build, ""},
	{"expo", "export", build, "js"},
	{"hugo latexmk pdflatex xelatex tectonic typst ghc gfortran nim solc", "", build, ""},
	{"shellcheck hadolint yamllint actionlint markdownlint markdownlint-cli2 tflint", "", lint, "other"},
	{"prettier black isort gofmt gofumpt goimports rustfmt clang-format swiftformat swift-format shfmt yapf autopep8 dprint pint " +
		"php-cs-fixer biome google-java-format", "", formats, ""},

	{"docker podman helm oras", "push", publish, ""},
	{"vercel netlify firebase fly flyctl wrangler serverless sls cdk sam eb kamal cap sst amplify", "deploy|publish", deploy, ""},
	{"vercel", "--prod", deploy, ""},
	{"wrangler supabase gcloud", "pages|functions|run|app|versions deploy", deploy, ""},
	{"railway pulumi", "up", deploy, ""},
	{"kubectl oc", "apply|replace|set", deploy, ""},
	{"kubectl oc", "rollout restart", deploy, ""},
	{"helm", "upgrade|install", deploy, ""},
	{"terraform tofu terragrunt", "apply", deploy, ""},
	{"ansible-playbook gh-pages surge", "", deploy, ""},
}

// taskRunners run the tasks that their arguments name.
const taskRunners set = "npm pnpm yarn bun deno make gmake just task mise rake turbo nx lerna tox nox composer mvn mvnw gradle gradlew sbt " +
	"ant lein mix hatch pdm poe invoke mage ninja xcodebuild fastlane moon rush pixi earthly"

// taskWords say what a word in the name of a task, a script or a tool does, and what it may do besides.
var taskWords = [...]struct {
	words     set
	does, may acts
}{
	{"test tests spec specs t e2e unittest pytest jest vitest eunit pester", tests, 0},
	{"build compile assemble", build, types},
	{"lint linter eslint vet clippy checkstyle detekt ktlint rubocop ruff credo", lint, types},
	{"typecheck types tsc mypy pyright typechecks", types, 0},
	{"deploy", deploy, build | push},
	{"publish", publish, build | push | deploy},
	{"fmt format", formats, lint},
	{"check checks ci verify validate validation all precommit prepush preflight presubmit qa gate quality tox nox", 0, checks},
	{"unit integration coverage cov smoke testing regression", 0, tests},
	{"package bundle dist install archive make export", 0, build},
	{"type typing", 0, types},
	{"fix style analyze analyse staged", 0, lint},
	{"release ship land", 0, deeds | build},
	{"bump version", 0, commit},
	{"commit save", 0, commit},
	{"push", 0, push | commit},
	{"pr mr pull", 0, pullRequest},
	{"merge", 0, merge},
	{"deployment rollout rsync scp upload s3 gsutil rclone restart up", 0, deploy},
	{"claude codex gemini aider opencode tmux", 0, checks | deeds | ci}, // another agent, or another terminal
}

// idle programs try nothing out.
const idle set = "cd ls cat head tail grep rg echo printf sed awk find wc sort uniq cut tr tee pwd true false : test [ [[ sleep mkdir rm cp mv touch " +
	"chmod ln diff jq yq xargs which type export set unset source . nl less tree stat file du df date basename dirname realpath readlink fd " +
	"egrep fgrep ag bat column comm cmp exit read wait kill ps pgrep pushd popd apply_patch patch perl git gh glab bailiff env printenv " +
	"mktemp rmdir seq local return trap command"

// Flags, by what they do to a run.
const (
	inertFlags set = "--help --version --dry-run --dryrun --collect-only --co --list --listTests -list --list-tests --show-config --abort --init"
	// untested flags leave a test run only compiling.
	untested      set = "--no-run -DskipTests -Dmaven.test.skip"
	filterFlags   set = "-run -k -t -g --grep --testNamePattern --test-name-pattern --testPathPattern --filter -F --tests -Dtest -R --example --only --package --test -pl --workspace -only-testing --lf --last-failed --lib --project"
	excludeFlags  set = "--deselect --ignore --ignore-glob -skip --skip --exclude --testPathIgnorePatterns --grep-invert --test-skip-pattern -skip-testing"
	valueFlags    set = "-c --config -C --cwd --prefix --dir --rootdir --root -o --output --cov --cov-report -coverprofile -coverpkg --junitxml --manifest-path --reporter -r --require --import -f --test-dir --basetemp --outputFile --configuration --loader"
	wholeProjects set = ". ./ ./... ... //... test tests spec src run watch discover __tests__ all"
)
