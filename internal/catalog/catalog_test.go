package catalog_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"bailiff/internal/catalog"
	"bailiff/internal/catalog/source"
)

func TestGeneratedCodeIsFresh(t *testing.T) {
	data, err := source.Load(os.DirFS("data"))
	if err != nil {
		t.Fatal(err)
	}
	want, err := source.Generate(data)
	if err != nil {
		t.Fatal(err)
	}
	names, _ := filepath.Glob(source.Generated)
	for name := range want {
		names = append(names, name)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		got, _ := os.ReadFile(name)
		if !bytes.Equal(got, want[name]) {
			t.Errorf("%s is stale: run go generate ./internal/catalog", name)
		}
	}
}

func TestFind(t *testing.T) {
	writes := func(p *catalog.Program) bool { return p.Out != "" }
	call, found := catalog.Find("go", strings.Fields("-C src build -o app ."), writes)
	o := call.Options()
	if !found || call.Name != "go build" || o.Value("-C") != "src" || o.Value("-o") != "app" || !slices.Equal(o.Operands, []string{"."}) {
		t.Errorf("found %q with %+v", call.Name, o)
	}
	call, found = catalog.Find("go", []string{"version"}, writes)
	if found {
		t.Errorf("found %q", call.Name)
	}
}

func TestMistakesInDataAreNamed(t *testing.T) {
	const entry = "[[program]]\nnames = ['a']\nexamples = [{run = 'a'}]\n"
	for text, want := range map[string]string{
		entry + "vales = '-x'":                        `a.toml:4: there is no setting "program.vales"`,
		entry + "values = '$flags'":                   `a.toml: a: this file's [lists] has no "flags"`,
		"lists = {x = '$x'}\n" + entry + "out = '$x'": `a.toml: a: the list "x" contains itself`,
		entry + "out = '-o'\n" + entry + "out = '-p'": "a.toml: a: out is already set in a.toml",
		"[[program]]\nnames = ['a']":                  "a.toml: a: it has no examples",
		"[[program]]\nout = '-o'":                     "a.toml: entry 1 has no names",
	} {
		_, err := source.Load(fstest.MapFS{"a.toml": {Data: []byte(text)}})
		if err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
