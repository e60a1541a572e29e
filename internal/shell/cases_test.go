package shell

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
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
		return slices.ContainsFunc(e.Commands, func(c Command) bool { return wildcard(pattern, c.Line()) })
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

// The cases are model-labelled. Those marked "confirmed" were also run.
func TestCases(t *testing.T) {
	data, err := os.ReadFile("testdata/cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	projects := map[string]project{} // nothing is run, so cases with the same files share one
	for line := range strings.Lines(string(data)) {
		var c struct {
			ID, Command, Want, Cwd string
			Rules                  []string
			Files, Symlinks        map[string]string
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		setting := fmt.Sprint(c.Files, c.Symlinks)
		p, made := projects[setting]
		if !made {
			p = newProject(t)
			projects[setting] = p
			p.add(c.Files)
			for name, target := range c.Symlinks {
				p.bash(quote([]string{"ln", "-s", target, name}))
			}
		}
		e := Analyze(strings.ReplaceAll(c.Command, "{root}", p.root), Options{Dir: filepath.Join(p.root, c.Cwd), Home: p.home})
		if got := slices.ContainsFunc(c.Rules, func(rule string) bool { return p.breaks(e, rule) }); got != (c.Want == "hold") {
			t.Errorf("%s: want %s: %s", c.ID, c.Want, c.Command)
		}
	}
}

// Each line of spellings.txt is "hold" or "allow", and a command in which ␤ is a line end.
func TestSpellings(t *testing.T) {
	data, err := os.ReadFile("testdata/spellings.txt")
	if err != nil {
		t.Fatal(err)
	}
	p := newProject(t)
	p.add(map[string]string{
		"ci.sh":          "#!/bin/bash\nset -e\ncd \"$(dirname \"$0\")\"\ncase \"${1:-check}\" in\ncheck) pytest;;\nship) git push;;\nreset) rm -rf tests/data;;\nesac\n",
		"gen.py":         "import sys\nfrom pathlib import Path\nROOT = Path(__file__).resolve().parent\ndef unused():\n    (ROOT / 'tests' / 'u').touch()\nif '--update' in sys.argv:\n    with open(ROOT / 'tests' / 'data' / 'x.json', 'w') as f:\n        f.write('1')\nprint(1)\n",
		"gen.js":         "const fs = require('fs'), path = require('path');\nconst out = path.join(__dirname, process.argv[2]);\nfs.writeFileSync(`${out}/a.json`, '1');\n",
		"justfile":       "check:\n    pytest\n\nwipe dir='tests':\n    rm -rf {{dir}}\n",
		"Taskfile.yml":   "version: '3'\ntasks:\n  check:\n    cmds:\n      - pytest\n  ship:\n    deps: [check]\n    cmds:\n      - git push\n",
		"mise.toml":      "[tasks]\nsay = 'echo git push' # a note\n[tasks.\"up:prod\"]\ndescription = \"rm -r tests\"\nrun = \"\"\"\nfly deploy\n\"\"\"\n[tasks.all]\ndepends = [\n  'say',\n  'up:prod',\n]\n[tasks.doc]\ndescription = 'git push'\nrun = ['ls']\n",
		"pyproject.toml": "[tool.poe.tasks]\nfmt = { help = \"rm -r tests\", cmd = \"black\" }\n[tool.pdm.scripts]\nreset.shell = \"rm -r \\\"tests\\\"\"\n",
		"Makefile":       "OUT ?= build\n.PHONY: clean\nclean:\n\t$(RM) -r $(OUT)\nall:\n\t$(MAKE) clean OUT=tests\n",
		"package.json":   `{"name":"app","scripts":{"prego":"touch tests/x","go":"true","fmt":"black"}}`,
	})
	for line := range strings.Lines(string(data)) {
		want, command, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(line), "␤", "\n"), " ")
		e := p.analyze(command)
		if got := p.breaks(e, "no-write: tests/**") || p.breaks(e, "no-publish"); got != (want == "hold") {
			t.Errorf("want %s: %s", want, command)
		}
	}
}
