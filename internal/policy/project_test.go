package policy

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bailiff/internal/claims/evidence"
	"bailiff/internal/claims/runs"
	"bailiff/internal/launcher"
	"bailiff/internal/policy/book"
	"bailiff/internal/rule"
	"bailiff/internal/session"
	"bailiff/internal/shell"
	"bailiff/internal/sys/home"
)

// project is a repository with tests/, src/ and a README, and a home beside it.
type project struct {
	testing.TB
	root, user string
}

func newProject(t testing.TB, files map[string]string) project {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	p := project{t, filepath.Join(top, "app"), filepath.Join(top, "home")}
	p.add(map[string]string{"tests/test_a.py": "assert True\n", "tests/data/x.json": "{}\n", "src/app.py": "print(1)\n", "README.md": "hi\n", "../home/.profile": ""})
	p.add(files)
	p.bash("git init -qb main && git remote add origin git@example.com:acme/app.git && git add -A && git -c user.name=A -c user.email=a@example.com commit -qm first")
	return p
}

func (p project) add(files map[string]string) {
	for name, content := range files {
		path := filepath.Join(p.root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			p.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
			p.Fatal(err)
		}
	}
}

func (p project) bash(line string) {
	cmd := exec.Command("bash", "-c", line)
	cmd.Dir, cmd.Env = p.root, []string{"HOME=" + p.user, "PATH=" + os.Getenv("PATH"), "LC_ALL=C"}
	if out, err := cmd.CombinedOutput(); err != nil {
		p.Fatalf("%s: %v\n%s", line, err, out)
	}
}

// facts returns what is known of a command under the project's own rules and these. Nothing is run.
func (p project) facts(dir, command string, rules ...string) Facts {
	b := book.Load(book.Site{Home: home.Home(filepath.Join(p.user, home.Folder)), Project: p.root}, nil)
	for _, line := range rules {
		r, err := rule.Parse(line)
		if err != nil {
			p.Fatal(err)
		}
		b.Rules = append(b.Rules, r)
	}
	call := &launcher.Call{Class: launcher.Shell, Command: strings.ReplaceAll(command, "{root}", p.root), Dir: filepath.Join(p.root, dir)}
	effects := session.Effects(call, shell.Options{Home: p.user, Wrappers: []string{"ours"}})
	planned := runs.Plan(call, effects, runs.Project{Rel: (&session.Session{Project: p.root}).Rel})
	unmet := func(command string, act int) string {
		return new(evidence.Ledger).Unmet(evidence.Need{Command: command, Call: planned, Effects: effects, Act: act})
	}
	return Facts{Book: b, Call: call, Effects: effects, Unmet: unmet}
}

// stops reports whether the operator's rules stop a command. What is built in has tests of its own.
func (p project) stops(dir, command string, rules ...string) bool {
	for _, f := range Decide(p.facts(dir, command, rules...)).Findings {
		if f.Rule.Origin != rule.FromFloor && !f.Rule.Shadow {
			return true
		}
	}
	return false
}
