package git

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// An index that is cut short is refused, or has lost none of its entries.
func FuzzIndex(f *testing.F) {
	for _, version := range []string{"2", "3", "4"} {
		r, _ := build(f, "touch new; git add -N new; git update-index --index-version "+version)
		f.Add([]byte(text(filepath.Join(r.Dir, "index"))), uint(200))
	}
	f.Fuzz(func(t *testing.T, data []byte, cut uint) {
		index, err := parseIndex(data, 20)
		if err != nil {
			return
		}
		for _, e := range index {
			if e.Path == "" || len(e.Object()) != 20 {
				t.Errorf("the entry %+v", e)
			}
			index.Under(e.Path)
		}
		if part, err := parseIndex(data[:cut%uint(len(data))], 20); err == nil && !reflect.DeepEqual(part, index) {
			t.Errorf("cut short it gives %v, and whole %v", part, index)
		}
	})
}

// Either line end gives the same settings, patterns and attributes, and a log names only objects.
func FuzzTextFiles(f *testing.F) {
	f.Add("[core]\n\tbare = false ; c\n[remote \"origin\"]\nurl = a:b/c\\\n.git\nflag\n", "a")
	f.Add("*.log\n!/a/**/[[:digit:]]\\ \n{a,b}/\n*.png -text filter=lfs\n[attr]m text\n", "a/b/7 ")
	f.Add(strings.Repeat("0", 40)+" "+strings.Repeat("a", 40)+" A <a@example.com> 1 +0000\tWIP\n", "a")
	f.Fuzz(func(t *testing.T, lines, name string) {
		read := func(lines string) []any {
			reader := configReader{files: maxIncludes} // it reads no other file
			reader.parse(lines, "/")
			ignored, converted := parseIgnore(lines, true), parseAttributes(lines, false)
			for _, p := range ignored {
				p.matches(name, true)
			}
			return []any{reader.config.Place("origin"), ignored, converted}
		}
		unix := strings.ReplaceAll(lines, "\r", "")
		if plain, windows := read(unix), read(strings.ReplaceAll(unix, "\n", "\r\n")); !reflect.DeepEqual(plain, windows) {
			t.Errorf("%+v, and with CRLF %+v", plain, windows)
		}
		read(lines)
		for _, e := range ParseLog(lines) {
			if !isObjectID(e.From) || !isObjectID(e.To) {
				t.Errorf("the entry %+v", e)
			}
		}
	})
}
