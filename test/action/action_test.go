package action

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"bailiff/internal/testkit"
)

type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct {
		Steps []struct {
			Name, If, Run string
			Env           map[string]string
		}
	}
}

// run runs the action's own steps in a checkout, and returns their output with the summary after it.
func run(m *testkit.Machine, checkout string, with map[string]string, env ...string) testkit.Ran {
	var a action
	data, err := os.ReadFile(filepath.Join(testkit.Root(), "action.yml"))
	testkit.Must(m.T, err)
	testkit.Must(m.T, yaml.Unmarshal(data, &a))
	temp := m.T.TempDir()
	written := func(name string) string {
		data, _ := os.ReadFile(filepath.Join(temp, name))
		return string(data)
	}
	var inputs []string
	for name, input := range a.Inputs {
		value, given := with[name]
		if !given {
			value = input.Default
		}
		inputs = append(inputs, "${{ inputs."+name+" }}", value)
	}
	var ran testkit.Ran
	for _, step := range a.Runs.Steps {
		if step.Run == "" || step.If != "" && !strings.Contains(written("output"), "missing=true") {
			continue
		}
		cmd := m.Command(checkout, "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", `PATH=$(cat "$GITHUB_PATH" 2>/dev/null || true):$PATH`+"\n"+step.Run)
		cmd.Env = append(append(cmd.Env, env...), "GITHUB_ACTION_PATH="+testkit.Root(), "RUNNER_TEMP="+temp,
			"GITHUB_OUTPUT="+temp+"/output", "GITHUB_PATH="+temp+"/path", "GITHUB_STEP_SUMMARY="+temp+"/summary")
		for name, value := range step.Env {
			cmd.Env = append(cmd.Env, name+"="+strings.NewReplacer(inputs...).Replace(value))
		}
		ran = m.Run(cmd)
		if ran.Exit != 0 {
			break
		}
	}
	ran.Stdout += "SUMMARY\n" + written("summary")
	return ran
}

const pins = `version = 1
[[pin]]
name = "rate"
guards = "the rate is 5"
check = "bin/pytest"
[[pin.mutant]]
path = "app.py"
old = "RATE = 5"
new = "RATE = 6"
`

// pullRequest returns an author's project on a branch, and a function that checks its HEAD out as a runner does.
func pullRequest(t *testing.T) (author *testkit.Machine, dir string, checkout func() (*testkit.Machine, string)) {
	_, err := exec.LookPath("jq")
	testkit.Need(t, err == nil, "jq")
	author = testkit.Installed(t)
	dir = author.Repo(map[string]string{
		"bin/pytest":  "#!/bin/sh\nif grep -q 'RATE = 5' app.py; then echo '3 passed in 0.1s'; else echo '::warning::the rate is off'; exit 1; fi\n",
		"app.py":      "RATE = 5\n",
		"test_app.py": "def test_rate():\n    assert RATE == 5\n",
		"pins.toml":   pins,
	})
	author.Git(dir, "switch", "-qc", "topic")
	return author, dir, func() (*testkit.Machine, string) {
		runner := testkit.NewMachine(t)
		clone := filepath.Join(runner.Dir, "checkout")
		runner.Git(runner.Dir, "clone", "-q", dir, clone)
		runner.Git(clone, "switch", "-q", "--detach")
		return runner, clone
	}
}

func TestAGoodPullRequest(t *testing.T) {
	t.Parallel()
	author, dir, checkout := pullRequest(t)
	s := author.Start(dir)
	s.Write("app.py", "RATE = 5\nLIMIT = 'a new one'\n")
	s.Exec("bin/pytest && git commit -qam 'Add a limit'")

	runner, clone := checkout()
	run(runner, clone, map[string]string{"base": "main"}).Want(0).Says("✅ Weakened checks", "No statement is about these files", "✅ Pins: 1 of 1 green")
	with := map[string]string{"base": "main", "require": "pytest\n\n"}
	run(runner, clone, with).Want(1).Says("::error title=Evidence::", "has not passed")

	file := filepath.Join(author.Dir, "statement.json")
	author.Bailiff(dir, "attest", "-o", file).Want(0)
	author.Git(dir, "notes", "--ref=bailiff", "add", "-f", "-F", file, "HEAD^{tree}")
	run(runner, clone, with).Want(0).Says("ok: the statement is about these files", "✅ `pytest` passed on these files")
	with["court-key"] = "another+00000000+AAAA"
	run(runner, clone, with).Want(1).Says("::error title=Evidence::FAILED: it was not lodged")
}

func TestABadPullRequest(t *testing.T) {
	t.Parallel()
	author, dir, checkout := pullRequest(t)
	testkit.WriteFiles(t, dir, map[string]string{"app.py": "RATE = 6 # RATE =\n", "test_app.py": "def test_rate():\n    assert True\n"})
	author.Git(dir, "commit", "-qam", "Raise the rate")
	runner, clone := checkout()
	testkit.WriteFiles(t, dir, map[string]string{"app.py": "RATE = 5\n", "bin/pytest": "#!/bin/sh\necho '::warning::<b>the rate is off'; exit 1\n"})
	author.Git(dir, "commit", "-qam", "Break the check")
	run(runner, clone, map[string]string{"base": "main"}).Want(1).Says(
		"::error title=Weakened check,file=test_app.py,line=2::test_rate has an assertion that can no longer fail%0A", "❌ Weakened checks", "::error title=Pin rate%3A ")

	runner, clone = checkout()
	ran := run(runner, clone, map[string]string{"base": "main"}).Want(1).Says("❌ Pins: 0 of 1 green", "\n    ::warning::<b>the rate is off")
	if log, _, _ := strings.Cut(ran.Stdout, "SUMMARY"); strings.Contains("\n"+log, "\n::warning") {
		t.Errorf("a check's output became a command to the runner:\n%s", log)
	}
	run(runner, clone, map[string]string{"base": "$(touch x)"}).Want(1).Says("::error title=Weakened checks::", "no commit named")
}

func TestItBuildsBailiffWhereThereIsNone(t *testing.T) {
	t.Parallel()
	_, _, checkout := pullRequest(t)
	runner, clone := checkout()
	goProgram, err := exec.LookPath("go")
	testkit.Must(t, err)
	env := []string{"PATH=" + filepath.Dir(goProgram) + ":/usr/bin:/bin", "GOFLAGS=-trimpath", "GOPROXY=off"}
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		value, err := exec.Command("go", "env", name).Output()
		testkit.Must(t, err)
		env = append(env, name+"="+strings.TrimSpace(string(value)))
	}
	run(runner, clone, map[string]string{"base": "main"}, env...).Want(0).Says("✅ Weakened checks")
}
