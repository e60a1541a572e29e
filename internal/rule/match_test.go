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
