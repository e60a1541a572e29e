package suggest

import (
	"slices"
	"strings"

	"bailiff/internal/rule/prose"
)

// This file reads the checks that are named in words, as in "run the linter and the tests".

const (
	// runner is what comes before the name of a task or a tool.
	runner = `^(?:(?:npm|pnpm|yarn|bun|deno|mise|hatch|pdm|poetry|uv|pixi|composer|make|just|task|mage|rake|invoke|inv|poe|npx|bundle|python3?)` +
		`(?: run| exec| task| -m)? |\./|bin/|scripts?/)*`
	ends = `(?:\.sh)?(?:$| )`
)

// wholly is what may follow a check's name and leave it whole.
var wholly = pattern(`^(?:(?:\.|\./\.\.\.|tests/?|-[vqa]|-race|--all|--all-files|--workspace|--no-restore|--no-build|--all-targets|`,
	`--all-features)(?:$| ))*$`)

var picksSome = pattern(` --?(?:k|t|m|p|run|filter|grep|files|package|test|only|cov|cover|bench|update)\b| -- `)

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

var theTests = namedCheck{called(`tests?|test suite|testing`), pattern(runner, `(?:go test(?: -race| -v)* \./\.\.\.|(?:cargo |mix |dotnet |swift |`,
	`flutter |rails |gradlew |`,
	`mvnw? )?tests?|pytest|rspec)`, ends),
	[]string{"test", "tests"}, [][2]string{
		{"go.mod", "go test ./..."}, {"Cargo.toml", "cargo test"}, {"pytest.ini", "pytest"}, {"pyproject.toml", "pytest"},
		{"pom.xml", "mvn test"}, {"gradlew", "./gradlew test"}, {"mix.exs", "mix test"}, {"Directory.Build.props", "dotnet test"},
	}}

var namedChecks = []namedCheck{
	theTests,
	{called(`lint|linters?|linting`), pattern(runner, `(?:(?:cargo )?lint(?:ers)?|golangci-lint run|ruff check|cargo clippy|rubocop|eslint)`, ends),
		[]string{"lint"}, [][2]string{{".golangci.yml", "golangci-lint run"}, {".golangci.yaml", "golangci-lint run"}, {"Cargo.toml", "cargo clippy"}}},
	{called(`type[ -]?check(?:s|er|ing)?|typing`), pattern(runner, `(?:type-?check|check[:-]types|mypy|pyright|tsc --noEmit)`, ends),
		[]string{"typecheck", "type-check"}, nil},
	{called(`formatters?|formatting|format(?: (?:the |your )?code)?|fmt`), pattern(runner, `(?:(?:cargo (?:\+nightly )?|go |ruff |mix |`,
		`dotnet |dart )?(?:fmt|format))`, ends),
		[]string{"format", "fmt"}, [][2]string{{"Cargo.toml", "cargo fmt"}, {"mix.exs", "mix format"}, {"Directory.Build.props", "dotnet format"}}},
	{called(`build|(?:code|project|it) (?:compiles|builds)[\w ]*?`), pattern(runner, `(?:cargo |dotnet |swift |gradlew )?build`, ends),
		[]string{"build"}, [][2]string{{"go.mod", "go build ./..."}, {"Cargo.toml", "cargo build"}, {"Directory.Build.props", "dotnet build"}}},
	{called(`pre-commit(?: hooks)?|prek`), pattern(runner, `(?:pre-commit|prek) run`, ends),
		nil, [][2]string{{".pre-commit-config.yaml", "pre-commit run"}}},
	{called(`ruff`), pattern(runner, `ruff (?:check|format)`, ends), nil, nil},
	{called(`mypy`), pattern(runner, `mypy`, ends), nil, nil},
	{called(`prettier`), pattern(runner, `prettier`, ends), []string{"prettier"}, nil},
	{called(`eslint`), pattern(runner, `eslint`, ends), []string{"eslint"}, nil},
	{called(`gofmt`), pattern(`^gofmt(?: -[slw])*`, ends), nil, [][2]string{{"go.mod", "gofmt"}}},
	{called(`(?:go )?vet`), pattern(`^go vet`, ends), nil, [][2]string{{"go.mod", "go vet ./..."}}},
	{called(`golangci-lint`), pattern(runner, `golangci-lint run`, ends), nil, [][2]string{{"go.mod", "golangci-lint run"}}},
	{called(`clippy`), pattern(`^cargo clippy.*`), nil, [][2]string{{"Cargo.toml", "cargo clippy"}}},
	{called(`rubocop`), pattern(runner, `rubocop`, ends), nil, [][2]string{{".rubocop.yml", "rubocop"}}},
}

// In "rebuild before running the tests", the tests are not what is asked for.
var otherMoment = pattern(`\b(?:before|after|while|without) (?:you )?run`)

// checksInWords returns the command of each check that some words name.
func (d duty) checksInWords(words string) (commands []string) {
	// Beside commands, "all tests pass" sums them up, and asks for no other.
	if !d.own && d.lead != nil && slices.ContainsFunc(d.lead.under[:min(len(d.lead.under), longestList)], d.namesCheck) {
		return nil
	}
	if area.has(words) || d.form == prose.Heading {
		return nil
	}
	for _, check := range namedChecks {
		if check.says.has(strings.TrimRight(otherMoment.upTo(words), ", ")) {
			commands = append(commands, d.commandFor(check)...)
		}
	}
	return commands
}

// isForTooling picks out the file that projects in any language have.
func isForTooling(file string) bool { return file == "package.json" }

func (d *document) namesCheck(s *sentence) bool {
	return slices.ContainsFunc(d.codeIn(s.words), d.isCheck)
}

// commandFor returns the one command of a check, or none. One with arguments of its own counts only if it stands beside s.
func (s *sentence) commandFor(check namedCheck) []string {
	if shown := s.shownAs(check); shown != "" {
		return []string{shown}
	}
	var beside []string
	for _, other := range s.sentences[max(0, s.index-2):min(len(s.sentences), s.index+3)] {
		if other.lead == s.lead && !caveat.has(other.words) {
			beside = append(beside, s.codeIn(other.words)...)
		}
	}
	for i, code := range slices.Concat(beside, s.firstCode()) {
		at := check.shown().FindStringIndex(code)
		if at == nil || !s.isCommand(code, strings.ContainsAny(code, " /") || code == "pytest") || noCheck.has(code) {
			continue
		}
		if wholly.has(code[at[1]:]) || i < len(beside) && code[at[1]] == '-' && !picksSome.has(code) {
			return []string{code}
		}
	}
	if task := s.project.firstTask(check.tasks...); task != nil {
		return task
	}
	if len(slices.DeleteFunc(s.project.languages(), isForTooling)) > 1 { // no one command is the usual one
		return nil
	}
	return s.project.firstWith(check.usual)
}

var runsAll = pattern(`\brun (?:all|the (?:full|whole|entire)) [^,:]*`)

// shownAs returns the command that the file gives, near s, under words such as "Run all tests like this:".
func (s *sentence) shownAs(check namedCheck) string {
	for _, lead := range s.sentences[s.index:min(len(s.sentences), s.index+4)] {
		said := strings.TrimSuffix(runsAll().FindString(lead.words), " like this")
		if !lead.introduces || !check.says.has(said) {
			continue
		}
		for _, code := range s.codeIn(lead.under[0].words) {
			if s.isCheck(code) && !noCheck.has(code) {
				return code
			}
		}
	}
	return ""
}
