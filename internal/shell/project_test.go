package shell

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"bailiff/internal/launcher"
)

// project is a repository with tests/, src/ and a README, and a home beside it.
type project struct {
	testing.TB
	root, home string
}

func newProject(t testing.TB) project {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	p := project{t, filepath.Join(top, "app"), filepath.Join(top, "home")}
	p.add(map[string]string{"tests/test_a.py": "assert True\n", "tests/data/x.json": "{}\n", "src/app.py": "print(1)\n", "README.md": "hi\n", "../home/.profile": ""})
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

func (p project) command(shell, line string) *exec.Cmd {
	cmd := exec.Command(shell, "-c", line)
	cmd.Dir, cmd.Env = p.root, []string{"HOME=" + p.home, "PATH=" + os.Getenv("PATH"), "LC_ALL=C"}
	return cmd
}

func (p project) bash(line string) {
	if out, err := p.command("bash", line).CombinedOutput(); err != nil {
		p.Fatalf("%s: %v\n%s", line, err, out)
	}
}

func (p project) analyze(line string) *Effects { return p.analyzeFor(launcher.Bash, line) }

func (p project) analyzeFor(dialect launcher.Dialect, line string) *Effects {
	return Analyze(line, Options{Dir: p.root, Home: p.home, Dialect: dialect})
}

// writesTo reports whether the line changes a file of the project.
func (p project) writesTo(e *Effects, name string) bool {
	return slices.ContainsFunc(e.Writes, func(w Write) bool { return w.Covers(filepath.Join(p.root, name)) })
}
