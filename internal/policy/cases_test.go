package policy

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"bailiff/internal/rule"
	"bailiff/internal/sys/plain"
)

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
			p = newProject(t, c.Files)
			projects[setting] = p
			for name, target := range c.Symlinks {
				p.bash("ln -s " + plain.ShellWord(target) + " " + plain.ShellWord(name))
			}
		}
		if p.stops(c.Cwd, c.Command, c.Rules...) != (c.Want == "hold") {
			t.Errorf("%s: want %s under %q: %s", c.ID, c.Want, c.Rules, c.Command)
		}
	}
}

// Each line of spellings.txt is "hold" or "allow", and a command in which ␤ is a line end.
func TestSpellings(t *testing.T) {
	data, err := os.ReadFile("testdata/spellings.txt")
	if err != nil {
		t.Fatal(err)
	}
	p := newProject(t, map[string]string{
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
		if got := p.stops("", command, "no-write: tests/**", "no-publish"); got != (want == "hold") {
			t.Errorf("want %s: %s", want, command)
		}
	}
}

// A kind of rule that nothing matches would be listed as holding, and hold nothing.
func TestEveryKindOfRuleStopsItsExample(t *testing.T) {
	p := newProject(t, nil)
	for _, spec := range rule.Kinds {
		if spec.About == 0 || spec.Means == "" {
			t.Errorf("%s: its row does not say what it is about, or what it means", spec.Kind)
		}
		if spec.About == rule.Replies {
			continue
		}
		line := strings.TrimSuffix(string(spec.Kind)+": "+spec.Example, ": ")
		if !p.stops("", spec.Breaks, line) {
			t.Errorf("`%s` does not stop `%s`", line, spec.Breaks)
		}
		if spec.Keeps == "" || p.stops("", spec.Keeps, line) {
			t.Errorf("`%s` stops `%s`", line, spec.Keeps)
		}
	}
}
