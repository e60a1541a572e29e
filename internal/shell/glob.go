package shell

import (
	"strings"

	"bailiff/internal/shell/lex"
)

// glob returns the paths that a pattern matches, sorted. If the search was cut
// short, it adds the known part of the pattern.
func (a *analyzer) glob(pattern string, globstar bool) []string {
	found := []string{""}
	elements := strings.Split(pattern, "/")
	if a.noDisk || len(pattern) > maxPath || !Known(a.abs(pattern)) {
		return nil
	}
	for i, element := range elements {
		var next []string
		end := "/"
		if i == len(elements)-1 {
			end = ""
		}
		for _, dir := range found {
			if !a.spend(1) {
				return []string{pattern[:strings.IndexAny(pattern+"*", "*?[")] + Unknown}
			}
			next = a.globElement(next, dir, element, end, globstar)
		}
		found = next
	}
	return found
}

func (a *analyzer) globElement(found []string, dir, element, end string, globstar bool) []string {
	visible := func(name string) bool { return name[0] != '.' || a.sh.dotglob || element[0] == '.' }
	switch {
	case !strings.ContainsAny(element, `*?[\`):
		if end != "" || a.lstat(a.resolve(a.abs(dir+element), false)).kind != missing {
			found = append(found, dir+element+end)
		}
	case element == "**" && globstar:
		if end != "" {
			found = append(found, dir)
		}
		whole := a.walk(dir+".", budget/2, func(rel string, kind nodeKind) bool {
			enter := visible(lex.Base(rel))
			if enter && (end == "" || kind == folder) {
				found = append(found, dir+rel+end)
			}
			return enter
		})
		if !whole {
			a.opaque("the pattern " + dir + element)
		}
	default:
		for _, e := range a.readDir(a.resolve(a.abs(dir+"."), true)) {
			if visible(e.name) && lex.Match(element, e.name) && (end == "" || e.kind == folder || e.kind == link && a.isFolder(dir+e.name)) {
				found = append(found, dir+e.name+end)
			}
		}
	}
	return found
}
