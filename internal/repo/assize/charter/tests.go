package charter

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A sign is a file at the top of a project that tells how its tests are run.
type sign struct {
	file    string
	holding string // a pattern that its text must match; by default any text will do
	command string
}

// testSigns has a list for each kind of project, in which the first that fits counts.
var testSigns = [][]sign{
	{{"go.mod", "", "go test ./..."}},
	{{"Cargo.toml", "", "cargo test"}},
	{{"Package.swift", "", "swift test"}},
	{{"mix.exs", "", "mix test"}},
	{{"gradlew", "", "./gradlew --no-daemon test"}, {"mvnw", "", "./mvnw test"}, {"pom.xml", "", "mvn test"}},
	{{".rspec", "", "bundle exec rspec"}, {"Rakefile", `TestTask|load_tasks`, "bundle exec rake test"}},
	{{"phpunit.xml", "", "vendor/bin/phpunit"}, {"phpunit.xml.dist", "", "vendor/bin/phpunit"}},
	{
		{"pytest.ini", "", pytest}, {"conftest.py", "", pytest}, {"tests/conftest.py", "", pytest},
		{"pyproject.toml", "pytest", pytest}, {"setup.cfg", "pytest", pytest}, {"setup.py", "pytest", pytest}, {"tox.ini", "pytest", pytest},
		{"requirements.txt", "pytest", pytest}, {"requirements-dev.txt", "pytest", pytest},
		{"manage.py", "", "python3 manage.py test"}, {"tests/__init__.py", "", "python3 -m unittest"},
	},
}

const pytest = "python3 -m pytest"

// A project's own task for its tests stands for all the rest.
var taskSigns = []sign{{"Makefile", `(?m)^test *:`, "make test"}, {"justfile", `(?m)^test\b.*:`, "just test"}}

var nodeSigns = []sign{
	{"pnpm-lock.yaml", "", "pnpm test"}, {"yarn.lock", "", "yarn test"}, {"bun.lock", "", "bun run test"}, {"package.json", "", "npm test"},
}

// FindTest returns the command that runs a project's tests, or "". read gives a file's text, if the project has it.
func FindTest(read func(name string) (text string, found bool)) string {
	first := func(signs []sign) string {
		for _, s := range signs {
			if text, found := read(s.file); found && regexp.MustCompile(s.holding).MatchString(text) {
				return s.command
			}
		}
		return ""
	}
	if task := first(taskSigns); task != "" {
		return task
	}
	var commands []string
	for _, signs := range testSigns {
		commands = append(commands, first(signs))
	}
	manifest, _ := read("package.json")
	script := gjson.Get(manifest, "scripts.test").Str
	if script != "" && !strings.Contains(script, "no test specified") { // as `npm init` writes it
		commands = append(commands, first(nodeSigns))
	}
	return strings.Join(slices.DeleteFunc(commands, func(command string) bool { return command == "" }), " && ")
}
