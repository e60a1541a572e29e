package shell

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bailiff/internal/catalog"
	"bailiff/internal/catalog/source"
)

// Every example in the catalogue is read in a folder of its own, which holds the files that it lists.
func TestCatalogueExamples(t *testing.T) {
	entries, err := source.Entries()
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		examples := slices.DeleteFunc(entry.Examples, func(x catalog.Example) bool { return x.Effects == "" })
		if described(&entry.Program) && len(examples) == 0 {
			t.Errorf("%s: no example says what its effects are", entry.Names[0])
		}
		for _, example := range examples {
			checkExample(t, entry.Names, example)
		}
	}
}

func checkExample(t *testing.T, names []string, example catalog.Example) {
	p := newFolder(t, example.Beside)
	if got := p.describe(p.analyze(example.Run), true); got != example.Effects {
		t.Errorf("%q\n\tgot  %q\n\twant %q", example.Run, got, example.Effects)
	}
	rest, startsWithName := strings.CutPrefix(example.Run+" ", names[0]+" ")
	if !startsWithName {
		return
	}
	want := p.describe(p.analyze(example.Run), false)
	for _, name := range names[1:] {
		if got := p.describe(p.analyze(name+" "+rest), false); got != want {
			t.Errorf("%s is listed with %s, but differs for %q\n\tgot  %q\n\twant %q", name, names[0], rest, got, want)
		}
	}
}

// newFolder returns a project with these files and no repository.
func newFolder(t testing.TB, files map[string]string) project {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	p := project{t, filepath.Join(top, "app"), filepath.Join(top, "home")}
	if err := os.Mkdir(p.root, 0o755); err != nil {
		t.Fatal(err)
	}
	p.add(files)
	return p
}

// describe puts effects in words. places says whether to name where it publishes and where remote commands run.
func (p project) describe(e *Effects, places bool) string {
	var parts []string
	at := func(preposition, place string) string {
		if !places || place == "" {
			return ""
		}
		return preposition + place
	}
	for _, c := range e.Commands {
		if c.Parent >= 0 {
			parts = append(parts, "runs "+c.Line()+at(" on ", c.Remote))
		}
	}
	for _, r := range e.Reads {
		parts = append(parts, p.describeRead(r))
	}
	for _, w := range e.Writes {
		parts = append(parts, p.describeWrite(w))
	}
	for _, act := range e.Git {
		parts = append(parts, strings.TrimSpace("git "+string(act.Kind)+" "+act.Branch))
	}
	for _, publish := range e.Publishes {
		parts = append(parts, string(publish.Act)+at(" ", publish.Place)+at(" to ", strings.Join(publish.Branches, " ")))
	}
	if len(e.Opaque) > 0 {
		parts = append(parts, "opaque")
	}
	if len(parts) == 0 {
		return "nothing"
	}
	return Show(strings.ReplaceAll(filepath.ToSlash(strings.Join(parts, "; ")), filepath.ToSlash(p.root)+"/", ""))
}

func (p project) describeRead(r Read) string {
	files := p.spell(r.Path, r.Tree, r.Covers)
	if r.Revision != "" {
		files += " at " + r.Revision
	}
	files = [...]string{Contents: "", Names: "the names in ", Summary: "a summary of "}[r.Extent] + files
	if r.To == Copied {
		return fmt.Sprintf("copies %s to %s", files, r.Copy)
	}
	return [...]string{Used: "uses ", Shown: "shows ", Sent: "sends "}[r.To] + files
}

func (p project) describeWrite(w Write) string {
	verb := [...]string{Modify: "writes ", Create: "creates ", Attributes: "touches ", Remove: "removes "}[w.Kind]
	if w.Possible {
		verb = "may write "
	}
	if w.Temporary {
		verb += "its own "
	}
	return verb + p.spell(w.Path, w.Tree, w.Covers)
}

// spell names a path, or the files under it that are covered.
func (p project) spell(path string, tree bool, covers func(string) bool) string {
	if info, err := os.Stat(path); !tree || err != nil || !info.IsDir() {
		return path
	}
	var covered []string
	_ = filepath.WalkDir(path, func(file string, d fs.DirEntry, _ error) error {
		if !d.IsDir() && covers(file) && !inGitFolder(file) {
			covered = append(covered, file)
		}
		return nil
	})
	if len(covered) == 0 {
		return "no files"
	}
	return strings.Join(covered, " ")
}
