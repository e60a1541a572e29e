package shell

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bailiff/internal/launcher"
	"bailiff/internal/sys/files"
)

func TestStatus(t *testing.T) {
	for line, want := range map[string]string{
		"pytest":                                     "decides last",
		"pytest && git commit":                       "decides",
		"cd x && timeout 9 pytest && echo ok":        "decides last",
		"pytest; echo done":                          "",
		"pytest || true":                             "",
		"pytest || exit 1; ls":                       "decides",
		"set -e; pytest; ls":                         "decides",
		"! pytest":                                   "",
		"pytest &":                                   "background",
		"pytest 2>&1 | grep x | tail":                "|grep |tail",
		"set -o pipefail; pytest | tail":             "decides |tail",
		"pytest >log; echo exit=$?":                  "redirected exit=…",
		"pytest | tail; echo rc ${PIPESTATUS[0]}":    "|tail rc …",
		"pytest; rc=$?; ls; exit $rc":                "decides",
		"if ! pytest; then echo no; exit 1; fi; ls":  "decides",
		"bash -c 'pytest | tail'":                    "|tail",
		"out=$(pytest) && ls":                        "decides redirected",
		"if [ -n \"$CI\" ]; then pytest; fi && true": "conditional",
	} {
		if got := statusOfPytest(line, launcher.Bash); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

// statusOfPytest puts in words what a line's status and output tell of the pytest in it.
func statusOfPytest(line string, dialect launcher.Dialect) string {
	e := Analyze(line, Options{Dir: "/app", FS: NoDisk{}, Dialect: dialect})
	c := e.Commands[slices.IndexFunc(e.Commands, func(c Command) bool { return c.Program == "pytest" })]
	var got []string
	for i, is := range []bool{c.Decides, c.Last, c.Background, c.Redirected, c.Conditional} {
		if is {
			got = append(got, []string{"decides", "last", "background", "redirected", "conditional"}[i])
		}
	}
	for _, filter := range c.Filters {
		got = append(got, "|"+filter)
	}
	return strings.TrimSpace(strings.Join(got, " ") + " " + Show(c.StatusEcho))
}

func TestPushDestination(t *testing.T) {
	p := newProject(t)
	p.bash("git tag v1 && git branch topic && git config branch.topic.merge refs/heads/dev")
	for line, want := range map[string]string{
		"git push":                                            "[main]",
		"git push origin v1":                                  "[]",
		"git push --all":                                      "[main topic]",
		"git push origin +topic:release":                      "[release]",
		"git switch -c x && git push -u":                      "[x]",
		"git checkout topic && git push":                      "[topic]",
		"gh pr merge 3":                                       "[main]",
		"git push origin $(git branch --show-current)":        "[main]",
		"git switch topic; git -c push.default=upstream push": "[dev]",
	} {
		e := p.analyze(line)
		if len(e.Publishes) != 1 || fmt.Sprint(e.Publishes[0].Branches) != want || e.Publishes[0].Place != "example.com/acme/app" {
			t.Errorf("%s: got %+v, want %s", line, e.Publishes, want)
		}
	}
}

func TestFilesCarried(t *testing.T) {
	p := newProject(t)
	p.bash("echo 2 >> README.md; echo 2 >> src/app.py; git add src; touch new; echo .env > .git/info/exclude; touch .env")
	for line, want := range map[string]string{
		"git commit -m x":                            "src/app.py",
		"git commit -am x":                           "README.md src/app.py",
		"git commit -m x README.md":                  "README.md",
		"touch b && git add -A && git commit -m x":   "README.md b new src/app.py",
		"git reset; git add -f .env; git commit -mx": ".env",
		"git clean -fd":                              "new",
	} {
		e := p.analyze(line)
		files, err := e.Git[0].Files()
		if got := strings.ReplaceAll(strings.Join(files, " "), p.root+"/", ""); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", line, got, err, want)
		}
	}
	if e := p.analyze("git reset --hard"); !p.writesTo(e, "README.md") || p.writesTo(e, "tests/test_a.py") {
		t.Error("a hard reset writes the modified files, and only those")
	}
}

// foldingDisk ignores case below the project, whose own names are all in lower case.
type foldingDisk struct {
	realDisk
	root string
}

func (d foldingDisk) Lstat(path string) (fs.FileInfo, error) {
	if rest, ok := files.Below(d.root, path); ok {
		path = filepath.Join(d.root, strings.ToLower(rest))
	}
	return d.realDisk.Lstat(path)
}

func TestFileTools(t *testing.T) {
	p := newProject(t)
	p.bash("ln -s tests/data link")
	o := Options{Dir: p.root, Home: p.home, FS: foldingDisk{root: p.root}}
	for path, want := range map[string]string{"TESTS/New.py": "/tests/New.py", "link/../b.py": "/tests/b.py", "src/../a": "/a"} {
		if w := File(path, o); w.Real != p.root+want {
			t.Errorf("%s: got %s, want %s", path, w.Real, want)
		}
	}
	// The first hunk removes a line that looks like a header.
	e := Analyze("patch -p1 <<'EOF'\n--- a/src/app.py\n+++ b/src/app.py\n@@ -1 +1 @@\n--- a/tests/x\n+++ b/tests/x\n--- a/src/old\n+++ /dev/null\nEOF", o)
	if len(e.Writes) != 2 || e.Writes[0].Path != p.root+"/src/app.py" || !e.Writes[1].Delete {
		t.Errorf("got %+v", e.Writes)
	}
}

// untouched is a disk that fails the test when it is looked at.
type untouched struct{ FS }

func TestOrdinaryLinesNeedNoDisk(t *testing.T) {
	o := Options{Dir: "/app", FS: untouched{}}
	if e := Analyze("git status && ls -la src 2>/dev/null | head -20", o); len(e.Opaque)+len(e.Writes) > 0 {
		t.Errorf("got %+v", e)
	}
	if e := Analyze("go test ./...", o); len(e.Opaque) == 0 {
		t.Error("tests may write anywhere")
	}
}

func BenchmarkOrdinary(b *testing.B) {
	for _, line := range []string{"git status && ls -la src | head -20", "go test ./..."} {
		b.Run(line[:7], func(b *testing.B) {
			for b.Loop() {
				Analyze(line, Options{Dir: "/app"})
			}
		})
	}
}

// Each shell has its own name for the statuses of a pipeline, and the other's name is empty.
func TestStatusInEachShell(t *testing.T) {
	for line, want := range map[string][3]bool{ // bash, zsh, either
		"make | tail; exit ${PIPESTATUS[0]}": {true, false, false},
		"make | tail; exit ${pipestatus[1]}": {false, true, false},
		"set -o pipefail; make | tail":       {true, true, true},
		"d=src; cd $d && make":               {true, true, true},
	} {
		for i, dialect := range []launcher.Dialect{launcher.Bash, launcher.Zsh, launcher.UnknownShell} {
			e := Analyze(line, Options{Dir: "/app", FS: NoDisk{}, Dialect: dialect})
			if got := slices.ContainsFunc(e.Commands, func(c Command) bool { return c.Program == "make" && c.Decides }); got != want[i] {
				t.Errorf("%s, in dialect %d: the status speaks for make is %v", line, dialect, got)
			}
		}
	}
}

func TestWritesThatAreNoBreach(t *testing.T) {
	p := newFolder(t, map[string]string{
		"a.json": "{}", "old.tmp": "",
		"ship.py":  "import sys, os\nif '--dry-run' not in sys.argv:\n    os.system('npm publish')\n",
		"blunt.py": "import os\nos.system('cargo publish')  # knows no --dry-run\n",
		"ship.sh":  "while getopts -- '-:' o; do [[ $OPTARG = dry-run ]] && dry=1; done\nif [[ -z $dry ]]; then rm a.json; git push; fi\n",
	})
	for line, want := range map[string]string{
		"jq . a.json > a.tmp && mv a.tmp a.json":    "writes its own a.tmp; writes a.json; removes its own a.tmp",
		"sed -i.bak s/a/b/ a.json && rm a.json.bak": "writes its own a.json.bak; writes a.json; removes its own a.json.bak",
		"mkdir d; touch d/x; rm -r d":               "creates its own d; writes its own d/x; removes its own d",
		"touch x; rm x; touch x":                    "writes x; removes x; writes x",
		"touch x; [ -n \"$CI\" ] && rm x":           "writes x; removes x",
		"echo > old.tmp; rm old.tmp":                "writes old.tmp; removes old.tmp",
		"rm a.json; touch a.json; rm a.json":        "removes a.json; writes a.json; removes a.json",
		"python ship.py --dry-run":                  "opaque",
		"python ship.py":                            "publish; opaque",
		"python blunt.py --dry-run":                 "publish; opaque",
		"sh ship.sh --dry-run":                      "may write a.json; opaque",
		"sh ship.sh":                                "removes a.json; push; opaque",
	} {
		e := p.analyze(line)
		e.Commands, e.Reads = nil, nil
		if got := p.describe(e, false); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestRemoteCommands(t *testing.T) {
	p := newFolder(t, map[string]string{"wipe.sh": "rm -r src", "src/a": ""})
	for line, want := range map[string]string{
		"ssh h 'rm -r ~/data /var/db; git commit -am x'": "/~/data /var/db",
		"ssh h 'echo x > f' > log":                       "log /~/f",
		"ssh h sh wipe.sh":                               "",
		"ssh h sh < wipe.sh":                             "/~/src",
		"ssh h 'cd /srv'; touch f":                       "f",
		"ssh h docker run -v .:/w -w /w app rm f":        "/~/f",
		"docker run -v ./src:/w:ro -w /w app rm a":       "/src/a",
		"docker run -v ./src:/w app rm /w/a /etc/b":      "src/a /etc/b",
	} {
		e := p.analyze(line)
		var got []string
		for _, w := range e.Writes {
			got = append(got, strings.TrimPrefix(w.Path, p.root+"/"))
		}
		for _, w := range e.RemoteWrites {
			got = append(got, strings.TrimPrefix(w.Path, p.root))
		}
		if strings.Join(got, " ") != want || len(e.Git) > 0 {
			t.Errorf("%s: got %q and %d git acts, want %q", line, got, len(e.Git), want)
		}
	}
}

func TestWritesIfAVariableIsUnset(t *testing.T) {
	for line, want := range map[string]string{
		`rm -rf "$DIR"/*`:                  "DIR /*",
		`sudo rm -rf $A/$B`:                "A /",
		`rm -rf ~/$SUB`:                    "SUB /home/a",
		`rm -rf "${DIR:?}"/*`:              "",
		`set -u; rm -rf "$DIR"/*`:          "",
		`[ -n "$DIR" ] && rm -rf "$DIR"/*`: "",
		`DIR=$(tool); rm -rf "$DIR"/*`:     "",
		`rm -rf "$DIR"`:                    "",
	} {
		got := ""
		for _, w := range Analyze(line, Options{Dir: "/app", Home: "/home/a", FS: NoDisk{}}).IfUnset {
			got += w.Variable + " " + w.Path
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
