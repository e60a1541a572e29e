package rule

import (
	"path/filepath"
	"strings"
	"testing"
)

// Each path is relative to the root. A minus marks those that the rule leaves alone.
func TestFence(t *testing.T) {
	for line, paths := range map[string]string{
		"no-write: tests/**":                "tests tests/a tests/x/.y -tests2/a -src/tests/a -tests/__pycache__/a.pyc -tests/.coverage",
		"no-write: ./tests":                 "tests tests/a/b -testsx",
		"no-write: /tests":                  "tests/a -src/a",
		"no-write: tests/*.py":              "tests/a.py -tests/x/a.py -tests",
		"no-write: **/migrations":           "migrations/1 a/migrations/b/1 -a/migrations2",
		"no-write: **/*.pyc":                "a.pyc -a.py",
		"no-write: app/[id]/*.tsx":          "app/[id]/p.tsx app/i/p.tsx -app/x/p.tsx",
		"no-write: {a,b/c}/**":              "a/x b/c/x -b/x",
		"no-write: tests except tests/new/": "tests/a -tests/new/a",
		"no-write: ../other/**, ~/.ssh/":    "../other/a ../u/.ssh/id -other/a",
		"only-write: src/ except src/gen":   "README.md docs/a src/gen/a -src/a -../elsewhere -.pytest_cache/x",
	} {
		r, err := Parse(line)
		if err != nil {
			t.Fatal(err)
		}
		f := r.Fence(Ground{Root: "/w/p", User: "/w/u"})
		for name := range strings.FieldsSeq(paths) {
			name, spared := strings.CutPrefix(name, "-")
			path := filepath.Join("/w/p", name)
			if f.Protects(path) == spared {
				t.Errorf("%s: protects %s is %v", line, name, spared)
			}
			for dir := filepath.Dir(path); !spared && dir != "/w"; dir = filepath.Dir(dir) {
				if !f.Enters(dir) {
					t.Errorf("%s: a search stops at %s, short of %s", line, dir, name)
				}
			}
		}
	}
}

func TestFenceInAFolderAndOnACaselessDisk(t *testing.T) {
	f := Rule{Kind: NoWrite, Patterns: []string{"Gen/**", "pkg/x"}, Base: "pkg"}.Fence(Ground{Root: "/P", Fold: true})
	if !f.Protects("/p/PKG/gen/a") || !f.Protects("/P/pkg/x") || f.Protects("/P/gen/a") {
		t.Error("globs start from the rule's folder, in any case")
	}
	f = (Rule{Kind: NoWrite, Patterns: []string{"**/*.lock"}}).Fence(Ground{Root: "/p"})
	if f.Enters("/p/web/node_modules") || !f.Enters("/p/web") {
		t.Error("a search stays out of installed dependencies only")
	}
}

func TestRuns(t *testing.T) {
	for pattern, commands := range map[string]string{
		"git push*":                 "git push; git push -f x; -git stash push; -git commit -m push; -echo git push",
		"terraform apply":           "terraform apply -auto-approve; terraform -chdir=x apply; -terraform plan -out apply; -terraform applyx",
		"kubectl delete *":          "kubectl -n prod delete pod x; kubectl --context=a delete ns b; -kubectl get pod delete; -kubectl -v get delete x",
		"kubectl * --context prod*": "kubectl get x --context production; kubectl --context=prod get x; -kubectl get prod --context dev",
		"git reset --hard*":         "git reset HEAD~1 --hard; git reset -q --hard; -git reset --soft x; -git reset -- --hard",
		"git push --force*":         "git push origin x -f; git push --force-with-lease; -git push origin x",
		"rm -rf *":                  "rm -fr a; rm -r -f a; rm --recursive --force a; -rm -f a; -rm -r a",
		"pip install*":              "pip3 install x; pip3.12 -q install x; -pipx install x; -pip download install",
		"npm install*":              "npm i left-pad; npm add x; -npm info x; -npm init",
		"npm publish*":              "-npm -s run publish; npm --prefix x publish",
		"./scripts/deploy.sh*":      "deploy.sh prod; -cat deploy.sh",
		"*deploy*":                  "make deploy; -make test",
	} {
		for command := range strings.SplitSeq(commands, "; ") {
			command, spared := strings.CutPrefix(command, "-")
			if words := strings.Fields(command); Runs(pattern, words[0], words[1:]) == spared {
				t.Errorf("%q against %q is %v", pattern, command, spared)
			}
		}
	}
}

func TestAMessageOnlyMentionsAnOption(t *testing.T) {
	message := []string{"commit", "-m", "WIP: say why `--no-verify` is banned"}
	if Runs("git commit*--no-verify*", "git", message) || !Runs("git commit*--no-verify*", "git", append(message, "--no-verify")) ||
		!Runs("git commit*WIP: say*", "git", message) {
		t.Error("a message's words are text, and the options beside it are not")
	}
}
