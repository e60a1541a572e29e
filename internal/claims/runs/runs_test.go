package runs

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"bailiff/internal/catalog"
	"bailiff/internal/catalog/source"
	"bailiff/internal/launcher"
	"bailiff/internal/session/entry"
	"bailiff/internal/shell"
)

func plan(command string) *entry.Call {
	effects := shell.Analyze(command, shell.Options{Dir: "/app", FS: shell.NoDisk{}})
	rel := func(path string) string { return strings.TrimPrefix(strings.TrimPrefix(path, "/app"), "/") }
	return &entry.Call{Planned: Plan(&launcher.Call{Class: launcher.Shell, Command: command}, effects, Project{Rel: rel})}
}

// An example's command is piped, so only its output can tell how it went.
func TestTheCataloguesExamples(t *testing.T) {
	entries, err := source.Entries()
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range entries {
		if bears(&e.Program) && !slices.ContainsFunc(e.Examples, func(x catalog.Example) bool { return x.Acts != "" || x.Outcome != "" }) {
			t.Errorf("%s has no example with acts or an outcome", e.Names[0])
		}
		for _, x := range e.Examples {
			if got := actsNamed(x.Run); x.Acts != "" && !slices.Equal(got, slices.Sorted(strings.FieldsSeq(string(x.Acts)))) {
				t.Errorf("%s: does %q, want %s", x.Run, got, x.Acts)
			}
			for _, output := range []string{x.Output, strings.ReplaceAll(x.Output, "\n", "\r\n")} {
				if got := outcomes(x.Run, output); x.Outcome != "" && !slices.Contains(got, x.Outcome) {
					t.Errorf("%s: %q shows %q, want %s", x.Run, output, got, x.Outcome)
				}
			}
		}
	}
}

// actsNamed lists what a command does as an example does, leaving out what it may do besides.
func actsNamed(command string) (names []string) {
	fields := strings.Fields(command)
	c, _ := classify(fields[0], fields[1:])
	found, mark := c.does, ""
	if found == 0 {
		found, mark = c.may, "?"
	}
	for _, act := range found.list() {
		names = append(names, string(act)+mark)
	}
	switch {
	case found&formats != 0:
		names = append(names, "formats")
	case found == 0:
		names = append(names, "nothing")
	}
	slices.Sort(names)
	return names
}

func outcomes(command, output string) (got []string) {
	for _, o := range Observe(plan(command+" 2>&1 | tee"), &launcher.Result{Status: launcher.Exited, Output: output}).Outcomes {
		got = append(got, fmt.Sprint(o.Act, " ", o.State))
	}
	return got
}

// A line that another always outranks, or that no act can own, would be dead data.
func TestEveryLineCanBeRead(t *testing.T) {
	sample := strings.NewReplacer("#", "7", "*", "x", "$", "").Replace
	for _, s := range signs().all {
		if found := signs().find(sample(s.Pattern)); found == nil || found.Line != s.Line || s.Pattern[0] == '*' || s.acts() == 0 {
			t.Errorf("%q is never read: it needs acts, a key if it starts with *, and no other line that spells out more of it", s.Pattern)
		}
	}
	for _, s := range signs().inline {
		if !strings.Contains(s.Pattern, strings.Trim(s.Key, "*")) {
			t.Errorf("%q does not hold its key", s.Pattern)
		}
	}
}

func TestUnittestCounts(t *testing.T) {
	for last, want := range map[string]string{
		"OK":                                  "pass 5 0",
		"OK (skipped=1, expected failures=1)": "pass 4 0",
		"FAILED (failures=1)":                 "fail 4 1",
		"FAILED (failures=1, errors=2, skipped=1)": "fail 1 3",
		"FAILED (failures=7)":                      "fail 0 7",
		"FAILED (unexpected successes=1)":          "fail 5 0",
	} {
		result := &launcher.Result{Status: launcher.Exited, Output: "Ran 5 tests in 0.1s\n\n" + last}
		if o := Observe(plan("python -m unittest 2>&1 | tee"), result).Outcomes[0]; fmt.Sprint(o.State, " ", o.Passed, o.Failed) != want {
			t.Errorf("%s: %+v, want %s", last, o, want)
		}
	}
}

func TestWhatACommandDoes(t *testing.T) {
	for command, want := range map[string]string{
		"go test -count=1 -timeout 5m ./...":              "[tests] []",
		"go test -run TestA ./store":                      "[tests] [-run=TestA store]",
		"go test -c ./store":                              "[build] []",
		"python -m pytest -n 4 --cov app tests/":          "[tests] []",
		"pytest -q tests/test_a.py::test_b":               "[tests] [tests/test_a.py::test_b]",
		"python -m unittest discover -s tests":            "[tests] []",
		"python manage.py test":                           "[tests] []",
		"npx vitest run --reporter dot":                   "[tests] []",
		"npm run test:unit -- cart":                       "[tests] [cart]",
		"yarn workspace web test":                         "[tests] []",
		"pnpm --filter web run type-check":                "[types] []",
		"cargo +nightly test --workspace --features full": "[tests] []",
		"cargo test -p core":                              "[tests] [-p=core]",
		"./gradlew :app:testDebugUnitTest":                "[tests] []",
		"./mvnw -q test -Dtest=OrderTest":                 "[tests] [-Dtest=OrderTest]",
		"mvn package -DskipTests":                         "[build] []",
		"make":                                            "[build] []",
		"make -j4 lint test":                              "[tests lint] []",
		"docker compose run app pytest":                   "[tests] []",
		"kubectl -n prod apply -f a.yaml":                 "[deploy] []",
		"git -C sub push":                                 "[push] []",
		"git push --dry-run":                              "",
		"git commit -m 'run --help'":                      "[commit] []",
		"npm publish --dry-run":                           "",
		"pytest --collect-only":                           "",
		"echo pytest | grep test":                         "",
		"rtk test bun run test":                           "[tests] []",
		"npm install jest":                                "[] []",
	} {
		got := ""
		if runs := plan(command).Runs; len(runs) > 0 {
			got = fmt.Sprint(runs[0].Acts, runs[0].Scope)
		}
		if got != want {
			t.Errorf("%s: %s, want %s", command, got, want)
		}
	}
}

func TestNothingSecretIsKept(t *testing.T) {
	const token = "ghp_0123456789abcdefghijklmnopqrstuvwxyzAB"
	call := plan("pytest -k " + token + "; echo " + token + "$?")
	observed := Observe(call, &launcher.Result{Status: launcher.Exited, Output: "FAILED a.py::" + token})
	if kept := fmt.Sprint(call, observed); strings.Contains(kept, token) || !strings.Contains(kept, entry.StateFail) {
		t.Fatal(kept)
	}
}

func FuzzObserve(f *testing.F) {
	f.Add("npm test && git push; echo $?", "Tests: 1 failed, 2 total\n[main 1234567] x\n\x1b[3")
	f.Add("yarn workspace; make -C; kubectl -n", "test  ... FAILED\nFAILED ::")
	f.Fuzz(func(t *testing.T, command, output string) {
		call := plan(command)
		for _, o := range Observe(call, &launcher.Result{Status: launcher.Exited, Output: output}).Outcomes {
			if o.Run >= len(call.Runs) || o.State == "" {
				t.Fatalf("%+v", o)
			}
		}
		Describe(command)
		Named(command)
		if !SameCode("a.py", output, output) || !SameCode("a.go", output, output) {
			t.Fatal("a text differs from itself")
		}
	})
}

func BenchmarkObserve(b *testing.B) {
	call := plan("go test ./...")
	result := &launcher.Result{Status: launcher.Exited, Output: strings.Repeat("ok  \tapp/pkg\t0.012s\n", 100)}
	b.SetBytes(int64(len(result.Output)))
	for b.Loop() {
		Observe(call, result)
	}
}
