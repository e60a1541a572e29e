package suggest

import (
	"slices"
	"strings"

	"bailiff/internal/rule/prose"
)

// This file reads the checks that are named in words, as in "run the linter and the tests".

const (
	// runner is what comes before the name of a task or a tool.
	runner = `^(?:(?:npm|pnpm|yarn|bun|deno|mise|hatch|pdm|poetry|uv|pixi|composer|make|just|task|mage|rake|npx|bundle|python3?)` +
		`(?: run| exec| task| -m)? |\./|bin/|scripts?/)*`
	// wholly is what may follow it and leave it whole.
	wholly = `(?:\.sh)?(?: (?:\.|\./\.\.\.|tests/?|-[vqa]|-race|--all|--all-files|--workspace|--all-targets|--all-features))*$`
)

// A namedCheck is a check as people name it, and where to look for its command.
type namedCheck struct {
	says  phrase
	shown phrase      // a command that the instruction file gives for it
	tasks []string    // failing that, the project's task
	usual [][2]string // failing that, a file of the project, and the command that goes with it
}

// called makes a phrase that finds a check's name as one item of a list.
func called(names string) phrase {
	return pattern(`(?:^|\b(?:run|running|ensure|that|sure|verify|confirm|and|pass|use) |[,:/(] ?)`,
		`(?:(?:all|the|both|full|unit|existing|entire|whole|your|local|project's) )*(?:`, names, `)(?: checks?)?`,
		`(?:$| ?[,:/)]| (?:and|must|should|pass|passes|succeeds?|still|locally|are|is|first)\b)`)
}

var theTests = namedCheck{called(`tests?|test suite`), pattern(runner, `(?:go test(?: -\w+)* \./\.\.\.|(?:cargo |mix |dotnet |swift |`,
	`flutter |rails |gradlew |`,
	`mvnw? )?test|pytest|rspec)`, wholly),
	[]string{"test", "tests"}, [][2]string{
		{"go.mod", "go test ./..."}, {"Cargo.toml", "cargo test"}, {"pytest.ini", "pytest"}, {"pyproject.toml", "pytest"},
		{"pom.xml", "mvn test"}, {"gradlew", "./gradlew test"}, {"mix.exs", "mix test"},
	}}

var namedChecks = []namedCheck{
	theTests,
	{called(`lint|linters?|linting`), pattern(runner, `(?:(?:cargo )?lint|golangci-lint run|ruff check|cargo clippy|rubocop|eslint)`, wholly),
		[]string{"lint"}, [][2]string{{".golangci.yml", "golangci-lint run"}, {".golangci.yaml", "golangci-lint run"}, {"Cargo.toml", "cargo clippy"}}},
	{called(`type[ -]?check(?:s|er|ing)?|typing`), pattern(runner, `(?:type-?check|check[:-]types|mypy|pyright|tsc --noEmit)`, wholly),
		[]string{"typecheck", "type-check"}, nil},
	{called(`formatters?|formatting|format(?: (?:the |your )?code)?|fmt`), pattern(runner, `(?:(?:cargo (?:\+nightly )?|go |ruff |mix |`,
		`dotnet |dart )?(?:fmt|format))`, wholly),
		[]string{"format", "fmt"}, [][2]string{{"Cargo.toml", "cargo fmt"}}},
	{called(`build|(?:code|project|it) (?:compiles|builds)[\w ]*?`), pattern(runner, `(?:cargo |dotnet |swift |gradlew )?build`, wholly),
		[]string{"build"}, [][2]string{{"go.mod", "go build ./..."}, {"Cargo.toml", "cargo build"}}},
	{called(`pre-commit(?: hooks)?|prek`), pattern(runner, `(?:pre-commit|prek) run`, wholly),
		nil, [][2]string{{".pre-commit-config.yaml", "pre-commit run"}}},
	{called(`clippy`), pattern(`^cargo clippy`), nil, [][2]string{{"Cargo.toml", "cargo clippy"}}},
	{called(`rubocop`), pattern(runner, `rubocop`, wholly), nil, [][2]string{{".rubocop.yml", "rubocop"}}},
}

// checksInWords returns the command of each check that some words name.
func (d duty) checksInWords(words string) (commands []string) {
	// Beside commands, "all tests pass" sums them up, and asks for no other.
	if !d.own && slices.ContainsFunc(d.lead.under, func(item *sentence) bool { return slices.ContainsFunc(d.codeIn(item.words), d.isCheck) }) {
		return nil
	}
	if area.has(words) || d.form == prose.Heading {
		return nil
	}
	for _, check := range namedChecks {
		if check.says.has(strings.TrimRight(words, ", ")) {
			commands = append(commands, d.commandFor(check)...)
		}
	}
	return commands
}

// commandFor returns the one command of a check, or none.
func (d *document) commandFor(check namedCheck) []string {
	for _, code := range d.code {
		if check.shown.has(code) && d.isCommand(code, strings.ContainsAny(code, " /") || code == "pytest") {
			return []string{code}
		}
	}
	if task := d.project.firstTask(check.tasks...); task != nil {
		return task
	}
	return d.project.firstWith(check.usual)
}
