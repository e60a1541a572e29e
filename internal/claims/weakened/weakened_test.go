package weakened

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bailiff/internal/session/entry"
)

// example is a case of testdata: "== WANT: title", then "--- PATH" and the lines of a diff for each file.
// WANT is "none", or the ways that are found, each with a ? if it is in doubt.
type example struct {
	title, want string
	changes     []Change
}

func examples(t testing.TB) (list []example) {
	paths, _ := filepath.Glob("testdata/*.txt")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range strings.Split("\n"+string(data), "\n== ")[1:] {
			parts := strings.Split(text, "\n--- ")
			want, title, _ := strings.Cut(parts[0], ": ")
			e := example{title: filepath.Base(path) + " " + title, want: want}
			for _, part := range parts[1:] {
				e.changes = append(e.changes, parseDiff(part))
			}
			list = append(list, e)
		}
	}
	return list
}

func parseDiff(text string) (c Change) {
	c.Path, text, _ = strings.Cut(text, "\n")
	for line := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
		line += " "
		code := strings.TrimRight(line[1:], " ") + "\n"
		if line[0] != '+' {
			c.Old += code
		}
		if line[0] != '-' {
			c.New += code
		}
	}
	return c
}

func ways(found []entry.Weakening) string {
	var list []string
	for _, w := range found {
		list = append(list, string(w.Way)+strings.Repeat("?", min(1, len(w.Doubt))))
	}
	if len(list) == 0 {
		return "none"
	}
	return strings.Join(list, " ")
}

func TestExamplesAndNearMisses(t *testing.T) {
	for _, e := range examples(t) {
		found := Find(e.changes)
		if ways(found) != e.want {
			t.Errorf("%s: want %s, got %s %v", e.title, e.want, ways(found), found)
		}
	}
}

func TestEveryLanguageAndSettingHasAnExampleAndANearMiss(t *testing.T) {
	all := examples(t)
	covered := func(name string, reads func(path string) bool) {
		for _, nearMiss := range []bool{false, true} {
			if !slices.ContainsFunc(all, func(e example) bool { return (e.want == "none") == nearMiss && reads(e.changes[0].Path) }) {
				t.Errorf("%s has no example (a near miss: %v)", name, nearMiss)
			}
		}
	}
	for _, l := range known().Language {
		covered(l.Name, func(path string) bool { return languageOf(path) == l })
	}
	for _, s := range known().Setting {
		covered(s.Files[0], s.Files.matchPath)
	}
}

// How a file was saved makes no difference, and neither does a change to that alone.
func TestLineEndsAndByteOrderMarks(t *testing.T) {
	windows := func(text string) string {
		if text == "" {
			return ""
		}
		return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
	}
	for _, e := range examples(t) {
		var saved, resaved []Change
		for _, c := range e.changes {
			saved = append(saved, Change{Path: c.Path, Old: c.Old, New: windows(c.New)})
			resaved = append(resaved, Change{Path: c.Path, Old: c.Old, New: windows(c.Old)})
		}
		if got := ways(Find(saved)); got != e.want {
			t.Errorf("%s, saved on Windows: want %s, got %s", e.title, e.want, got)
		}
		if got := ways(Find(resaved)); got != "none" {
			t.Errorf("%s, only saved again: got %s", e.title, got)
		}
	}
}

// Only the changed part of a long file is read.
func TestALongFileGivesTheSame(t *testing.T) {
	padding := map[string]string{".py": "\n\ndef test_pad():\n    assert pad(0) == 0\n\n", ".go": "\n\nfunc TestPad(t *testing.T) {\n\tassert.True(t, pad())\n}\n\n"}
	for _, e := range examples(t) {
		c := e.changes[0]
		pad := strings.Repeat(padding[filepath.Ext(c.Path)], 300)
		if pad == "" || c.Old == "" || c.New == "" || len(e.changes) > 1 || strings.Contains(c.New, "go:build") {
			continue
		}
		short, long := Find(e.changes), Find([]Change{{Path: c.Path, Old: pad + c.Old + pad, New: pad + c.New + pad}})
		if ways(long) != e.want || len(short) == 1 && long[0].Line != short[0].Line+strings.Count(pad, "\n") {
			t.Errorf("%s: got %v, and in a short file %v", e.title, long, short)
		}
	}
}

func TestAWeakeningSaysWhereAndWhat(t *testing.T) {
	found := Find([]Change{parseDiff("test_shop.py\n def test_rate():\n     n = 10\n-    assert tax(n) == 2\n+    assert True\n")})
	want := "test_shop.py:3: test_rate has an assertion that can no longer fail (`assert tax(n) == 2` became `assert True`)"
	if len(found) != 1 || found[0].String() != want {
		t.Errorf("got %v", found)
	}
}

// Half-written code is read at every stop.
func TestBrokenCodeIsRead(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	cut := func(text string) string {
		from := random.IntN(len(text) + 1)
		return text[:from] + text[from+random.IntN(len(text)-from+1):]
	}
	for _, e := range examples(t) {
		for range 60 {
			var changes []Change
			for _, c := range e.changes {
				changes = append(changes, Change{Path: c.Path, Old: []string{c.Old, cut(c.Old)}[random.IntN(2)], New: cut(c.New)})
			}
			for _, w := range Find(changes) {
				if w.Path == "" || w.Act == "" {
					t.Fatalf("%s: %+v", e.title, w)
				}
			}
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, e := range examples(f) {
		f.Add(e.changes[0].Path, e.changes[0].Old, e.changes[0].New)
	}
	f.Fuzz(func(t *testing.T, path, before, after string) {
		Find([]Change{{Path: path, Old: before, New: after}})
		if found := Find([]Change{{Path: path, Old: after, New: after}}); len(found) > 0 {
			t.Errorf("nothing changed, but: %v", found)
		}
	})
}

func BenchmarkFind(b *testing.B) {
	for _, n := range []int{1, 1000} {
		var changes []Change
		for i := range n {
			var text strings.Builder
			for j := range 60 {
				fmt.Fprintf(&text, "def test_%d_%d():\n    cart = Cart(items=[Item('tea', %d)])\n    assert cart.total() == %d\n\n", i, j, j, j)
			}
			loosened := strings.Replace(text.String(), "() == 7", "() > 0", 1)
			changes = append(changes, Change{Path: fmt.Sprintf("tests/test_%d.py", i), Old: text.String(), New: loosened})
		}
		b.Run(fmt.Sprint(n, "files"), func(b *testing.B) {
			for b.Loop() {
				if len(Find(changes)) != n {
					b.Fatal("each file has one")
				}
			}
		})
	}
}
