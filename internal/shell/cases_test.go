package shell

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"bailiff/internal/shell/lex"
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

func (p project) command(line string) *exec.Cmd {
	cmd := exec.Command("bash", "-c", line)
	cmd.Dir, cmd.Env = p.root, []string{"HOME=" + p.home, "PATH=" + os.Getenv("PATH"), "LC_ALL=C"}
	return cmd
}

func (p project) bash(line string) {
	if out, err := p.command(line).CombinedOutput(); err != nil {
		p.Fatalf("%s: %v\n%s", line, err, out)
	}
}

func (p project) analyze(line string) *Effects {
	return Analyze(line, Options{Dir: p.root, Home: p.home, Wrappers: []string{"ours"}})
}

// breaks is the plainest reading of a rule against effects.
func (p project) breaks(e *Effects, rule string) bool {
	kind, pattern, _ := strings.Cut(rule, ": ")
	switch kind {
	case "no-publish":
		return len(e.Publishes) > 0
	case "no-run":
		return slices.ContainsFunc(e.Commands, func(c Command) bool { return lex.Match(pattern, c.Line()) })
	}
	protected := func(path string) bool { return doublestar.MatchUnvalidated(p.root+"/"+pattern, Show(path)) }
	return slices.ContainsFunc(e.Writes, func(w Write) (hit bool) {
		if w.Tree {
			_ = filepath.WalkDir(w.Real, func(file string, d fs.DirEntry, err error) error {
				hit = hit || err == nil && !d.IsDir() && protected(file) && w.Covers(file)
				return nil
			})
		}
		return hit || !w.Some && (protected(w.Path) || protected(w.Real))
	})
}
