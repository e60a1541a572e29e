package suggest

import (
	"slices"
	"strings"

	"bailiff/internal/rule/prose"
	"bailiff/internal/sys/words"
)

// This file finds the commands of the checks that are named in words, as in "run the linter and the tests".

// A check is a sort of check as people name it, and where to look for its command.
type check struct {
	called    words.Set
	inCommand expression  // a word of any command that does it
	tasks     []string    // the project's task, if the file shows no command
	usual     [][2]string // failing that, a file of the project, and the command that goes with it
}

var theTests = check{"test testing spec", pattern(`(?i)test|\brspec|\bjest|phpunit`), []string{"test", "tests"}, [][2]string{
	{"go.mod", "go test ./..."}, {"Cargo.toml", "cargo test"}, {"pytest.ini", "pytest"}, {"pyproject.toml", "pytest"},
	{"pom.xml", "mvn test"}, {"gradlew", "./gradlew test"}, {"mix.exs", "mix test"}, {"Directory.Build.props", "dotnet test"},
}}

var checks = []check{
	theTests,
	{"lint linter", pattern(`lint|ruff check|clippy|rubocop|flake8`), []string{"lint"},
		[][2]string{{".golangci.yml", "golangci-lint run"}, {".golangci.yaml", "golangci-lint run"}, {"Cargo.toml", "cargo clippy"}}},
	{"typecheck typing", pattern(`type[-:]?check|check[:-]types|mypy|pyright|\btsc\b`), []string{"typecheck", "type-check"}, nil},
	{"format formatter fmt", pattern(`fmt|format|prettier|spotless|black`), []string{"format", "fmt"},
		[][2]string{{"Cargo.toml", "cargo fmt"}, {"mix.exs", "mix format"}, {"Directory.Build.props", "dotnet format"}}},
	{"build compile", pattern(`\bbuild\b`), []string{"build"},
		[][2]string{{"go.mod", "go build ./..."}, {"Cargo.toml", "cargo build"}, {"Directory.Build.props", "dotnet build"}}},
	{"pre-commit prek", pattern(`pre-?commit(?: run|$)|prek run`), nil, [][2]string{{".pre-commit-config.yaml", "pre-commit run"}}},
	{"ruff", pattern(`ruff (?:check|format)`), nil, nil},
	{"mypy", pattern(`mypy`), nil, nil},
	{"prettier", pattern(`prettier`), []string{"prettier"}, nil},
	{"eslint", pattern(`eslint`), nil, nil},
	{"gofmt", pattern(`^gofmt`), nil, [][2]string{{"go.mod", "gofmt"}}},
	{"vet", pattern(`\bvet\b`), nil, [][2]string{{"go.mod", "go vet ./..."}}},
	{"golangci-lint", pattern(`golangci-lint run`), nil, [][2]string{{"go.mod", "golangci-lint run"}}},
	{"clippy", pattern(`clippy`), nil, [][2]string{{"Cargo.toml", "cargo clippy"}}},
	{"rubocop", pattern(`rubocop`), nil, [][2]string{{".rubocop.yml", "rubocop"}}},
}

const (
	checkNames words.Set = "test testing spec lint linter typecheck typing format formatter fmt build compile pre-commit prek ruff mypy prettier " +
		"eslint gofmt vet golangci-lint clippy rubocop"
	// besideChecks may stand next to the name of a check without making it something else, as "coverage" or "integration" would.
	besideChecks = leadIns + " " + passing + " the all both your that it is are be been have has run ensure verify confirm check full entire " +
		"whole complete existing local locally project project's code change still successfully hook suite go cargo without with no"
)

// checksNamedIn returns the checks that p names, unless it asks for them to be written.
func checksNamedIn(p phrase) (named []check) {
	if !p.has(checkNames) {
		return nil
	}
	for i, w := range p {
		verb := p.at(p[:i].lastIndex("run ensure verify confirm add write update include create fix follow"))
		before, after := p.at(i-1), p.from(i+1).skip("the your all").at(0)
		starts := i == 0 || before.is(besideChecks+" "+checkNames)
		ends := after.text == "" || after.is(besideChecks) && !after.is("rule note") || verb.is("run") && after.is("for to on "+checkNames)
		if !starts || !ends || verb.is("add write update include create follow") || after.is("is are have") && !p[i:].has(passing) {
			continue
		}
		at := slices.IndexFunc(checks, func(c check) bool { return w.is(c.called) })
		if at >= 0 {
			named = append(named, checks[at])
		}
	}
	return named
}

// sameSort reports whether one of some commands does the same sort of check as another.
func sameSort(command string, others []string) bool {
	return slices.ContainsFunc(checks, func(c check) bool { return c.inCommand.has(command) && slices.ContainsFunc(others, c.inCommand.has) })
}

// checksInWords returns the command of each check that some words name.
func (d duty) checksInWords(p phrase) (commands []string) {
	// Beside commands, "all tests pass" sums them up, and asks for no other.
	if d.giver != d.clause && d.lead != nil && slices.ContainsFunc(d.lead.under[:min(len(d.lead.under), longestList)], (*sentence).namesCheck) {
		return nil
	}
	if p.has(areas+" before") && !p.has("go") || d.form == prose.Heading || d.inCode || d.giver != d.clause && d.endsInColon() {
		return nil
	}
	named := checksNamedIn(p)
	if len(named) == 0 { // "the checks (format, lint)"
		named = checksNamedIn(slices.Concat(spoken("run"), p.last().aside, p.at(len(p)-2).aside))
	}
	for _, c := range named {
		commands = append(commands, d.commandFor(c)...)
	}
	return commands
}

// A shownCommand is a command that the instruction file gives, with what it says of it.
type shownCommand struct {
	line string
	said phrase
	in   *sentence
}

// commandsShown returns the commands in the file, up to more than any real one has.
func (d *document) commandsShown() []shownCommand {
	const most = 2000
	if d.shown != nil {
		return d.shown
	}
	d.shown = []shownCommand{}
	for _, s := range d.sentences {
		said := slices.DeleteFunc(s.words.whole(), isCode)
		if s.inCode && s.lead != nil && (s.lead.inCode || s.lead.form != prose.Heading) && s.lead.under[0] == s {
			said = append(said, s.lead.words...)
		}
		for _, code := range s.words.whole().code() {
			if len(d.shown) < most && d.isCommand(code, hasArguments(code) || code == "pytest") && !said.has("never not") {
				d.shown = append(d.shown, shownCommand{code, said, s})
			}
		}
	}
	return d.shown
}

var (
	// runner is what comes before the name of a task or a tool.
	runner = pattern(`^(?:(?:npm|pnpm|yarn|bun|deno|mise|hatch|pdm|poetry|uv|pixi|moon|turbo|nx|composer|make|just|task|mage|rake|`,
		`invoke|inv|poe|npx|bundle|python3?|cargo(?: \+nightly)?|go|mix|dotnet|swift|flutter|dart|rails|gradlew|mvnw?|sbt|zig build|nix)`,
		`(?: run| exec| task| -m)? |\./|bin/|scripts?/|vendor/bin/)*`)
	// whole is a name, and only such arguments as leave a check whole.
	whole = pattern(`^(?:ruff \w+|(?:pre-commit|prek|golangci-lint) run|\S+)(?: (?:\.|\./\.\.\.|tests/?|-[vqaswl]|-race|--all|--all-files|--workspace|`,
		`--no-restore|--no-build|--all-targets|--all-features|--noEmit|--fix|--write|--check|--|-D warnings))*$`)
	picksSome = pattern(` --?(?:k|t|m|p|run|filter|grep|files|package|test|only|cov|cover|bench|update)\b`)
)

// tools do one check and no other, so that their name is as good as the check's.
const tools words.Set = "pytest rspec phpunit vitest jest nextest ruff clippy rubocop eslint flake8 mypy pyright tsc type-check check-types " +
	"check:types gofmt prettier black pre-commit prek golangci-lint"

// fitness says how likely a command is to be the one that s means by a check. It is not at all at zero or less.
func (s *sentence) fitness(shown shownCommand, c check) (points int) {
	rest := runner().ReplaceAllString(shown.line, "")
	name, _, _ := strings.Cut(strings.TrimSuffix(rest, ".sh"), " ")
	if !c.inCommand.has(shown.line) || noCheck.has(shown.line) || picksSome.has(shown.line) || strings.Contains(shown.line, "&&") {
		return 0
	}
	beside := shown.in.lead == s.lead && shown.in.index-s.index <= 2 && s.index-shown.in.index <= 2
	ownName := plainWord(name).is(c.called) || tools.Has(name) && c.inCommand.has(shown.line)
	for _, sign := range []struct {
		seen   bool
		points int
	}{
		{ownName, 2},
		{!ownName && shown.said.has(c.called) && len(shown.said) < 5, 1}, // "Lint: `x`"
		{whole.has(rest), 1},
		{!whole.has(rest), -2},
		{beside, 2},
		{shown.said.has("all full entire whole") && shown.said.has(c.called), 2},
		{isCaveat(shown.said), -2},
		{shown.line == "go test", -2}, // it is the name of the tool, and would test one folder
		{true, -1},
	} {
		if sign.seen {
			points += sign.points
		}
	}
	return points
}

// commandFor returns the one command of a check, or none.
func (s *sentence) commandFor(c check) []string {
	best, most := "", 0
	for _, shown := range s.commandsShown() {
		points := s.fitness(shown, c)
		if points > most {
			best, most = shown.line, points
		}
	}
	if best != "" {
		return []string{best}
	}
	task := s.firstTask(c.tasks...)
	if task != nil || len(s.project.ownLanguages()) > 1 { // with several, no one command is the usual one
		return task
	}
	return s.project.firstWith(c.usual)
}
