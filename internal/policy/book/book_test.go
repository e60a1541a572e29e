package book

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"bailiff/internal/sys/home"
	"bailiff/internal/sys/pack"
)

func sample(t testing.TB) *Book {
	user := t.TempDir()
	for name, text := range map[string]string{
		".claude/CLAUDE.md": "```bailiff-permissions\n# signed off by Dev\naccept\npush: *\n```\n",
		"app/AGENTS.md":     "Do not edit `a.json` by hand.\n```bailiff-conditions\nask no-write: a, b except c # why\nnonsense\nno-run: login --password=hunter2-Hunter2\n```\n",
	} {
		path := filepath.Join(user, name)
		_ = os.MkdirAll(filepath.Dir(path), 0o755) // the write reports a failure
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	time.Sleep(30 * time.Millisecond) // until the stamps can be trusted
	return Load(SiteOf(home.Home(filepath.Join(user, home.Folder)), filepath.Join(user, "app")), nil)
}

func TestABookComesBackFromItsCache(t *testing.T) {
	b := sample(t)
	var w pack.Writer
	b.Pack(&w)
	if len(b.Rules) != 3 || len(b.Problems) != 1 || !b.Permissions.Accept || strings.Contains(string(w), "hunter2") {
		t.Errorf("read %+v", b)
	}
	if len(b.Far) == 0 {
		b.Far = nil
	}
	if got := Unpack(b.Home, pack.NewReader(w)); !reflect.DeepEqual(got, b) {
		t.Errorf("got  %+v\nwant %+v", got, b)
	}
}

func TestOnlyFilesThatRulesComeFromOutdateABook(t *testing.T) {
	b := sample(t)
	for _, name := range []string{"main.go", "GEMINI.md"} {
		if err := os.WriteFile(filepath.Join(b.Project, name), nil, 0o644); err != nil {
			t.Fatal(err)
		}
		if current, _ := b.Current(time.Now()); current != (name == "main.go") {
			t.Errorf("after %s: current is %v", name, current)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	var w pack.Writer
	sample(f).Pack(&w)
	f.Add([]byte(w))
	f.Fuzz(func(t *testing.T, data []byte) {
		if b := Unpack("", pack.NewReader(data)); len(b.Rules) > len(data) {
			t.Errorf("%d rules from %d bytes", len(b.Rules), len(data))
		}
	})
}
