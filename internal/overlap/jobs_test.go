package overlap

import (
	"strings"
	"testing"
	"time"

	"bailiff/internal/claims/runs"
	"bailiff/internal/launcher"
	"bailiff/internal/session"
	"bailiff/internal/shell"
	"bailiff/internal/sys/proc"
)

func jobsIn(call *launcher.Call, effects *shell.Effects) []job {
	same := func(path string) string { return path }
	return jobsOf(runs.Plan(call, effects, runs.Project{Rel: same}).Runs, effects, call.Background, same)
}

func TestWhatIsAJob(t *testing.T) {
	for command, want := range map[string]string{
		"ls -la && git status":                        "",
		"python3 report.py":                           "",
		"vercel ls --prod":                            "",
		"git push --dry-run":                          "",
		"go build ./...":                              "",
		"go test -v ./...":                            "go test ...",
		"npm run test":                                "npm test",
		"python -m pytest -q tests/a.py":              "pytest tests/a.py",
		"git push -u origin main":                     "push  main",
		"gh pr merge 7 --squash":                      "gh pr merge 7 --squash",
		"vercel --prod --token abc":                   "vercel --prod --token",
		"python3 tools/exp.py --seed 3 --live":        "exp.py --live --seed=3",
		"nohup node exp.mjs --password=abc --out o &": "exp.mjs --out=o --password",
		"setsid ./run.sh 3":                           "run.sh 3",
	} {
		call := &launcher.Call{Class: launcher.Shell, Command: command, Dir: "/app"}
		var forms []string
		for _, j := range jobsIn(call, session.Effects(call, shell.Options{FS: shell.NoDisk{}})) {
			forms = append(forms, j.form)
		}
		if got := strings.Join(forms, "; "); strings.Join(strings.Fields(got), " ") != strings.Join(strings.Fields(want), " ") {
			t.Errorf("%s: %q, want %q", command, got, want)
		}
	}
}

func TestProcessOfAJob(t *testing.T) {
	for _, c := range []struct {
		job, process, dir string
		want              bool
	}{
		{"go test ./...", "/usr/bin/go test ./...", "/app", true},
		{"go test ./...", "/usr/bin/go test ./...", "/other", false},
		{"go test ./...", "/usr/bin/go vet ./...", "/app", false},
		{"pytest tests", "/app/.venv/bin/python3.12 -m pytest tests", "/app", true},
		{"python exp.py --live", "/usr/bin/python3 -u exp.py --live", "", true},
		{"npm test", "node /usr/lib/npm/bin/npm-cli.js test", "/app", true},
		{"vitest run", "node /app/node_modules/vitest/vitest.mjs run", "/app", true},
		{"jest", "npm exec jest", "/app", true},
		{"run.sh", "vim run.sh", "/app", false},
	} {
		p := proc.Process{Args: strings.Fields(c.process)}
		if got := isProcessOf(p, func() string { return c.dir }, mark{text: c.job, tree: workTree{root: "/app"}}); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

// FuzzMarks checks that a mark reads back as it was written, whatever precedes it.
func FuzzMarks(f *testing.F) {
	f.Add("\nf a\tb", "f src/a\tb\n.py", "/app")
	f.Fuzz(func(t *testing.T, damage, key, root string) {
		if strings.Contains(key+root, "\x00") {
			t.Skip("no path holds a NUL")
		}
		m := mark{key: key, session: "codex:1", time: time.UnixMilli(1e12), tree: workTree{root: root}, flag: true}
		if got := parseMarks(damage+m.line(), field(key)+"\t"); len(got) == 0 || got[len(got)-1] != m {
			t.Fatalf("%+v read back as %+v", m, got)
		}
	})
}
