package shell

import (
	"slices"
	"strings"

	"bailiff/internal/shell/lex"
)

// glob returns the paths that a pattern matches, sorted. If the search was cut
// short, it returns one name that stands for them.
func (a *analyzer) glob(pattern string, globstar bool) []string {
	found := []string{""}
	elements := strings.Split(pattern, "/")
	if a.noDisk || len(pattern) > maxPath || !Known(a.abs(pattern)) {
		return nil
	}
	workBefore := a.work
	for i, element := range elements {
		var next []string
		end := "/"
		if i == len(elements)-1 {
			end = ""
		}
		for _, dir := range found {
			hasTime := a.spend(1)
			if !hasTime && a.work-workBefore > budget/2 && !strings.Contains(pattern, "**") {
				return []string{a.deferGlob(elements)}
			}
			if !hasTime {
				return []string{pattern[:strings.IndexAny(pattern+"*", "*?[")] + Unknown}
			}
			next = a.globElement(next, dir, element, end, globstar)
		}
		found = next
	}
	return found
}

// deferGlob leaves a pattern with too many matches as a search, so that whoever needs them can still weigh them.
func (a *analyzer) deferGlob(elements []string) string {
	first := max(0, slices.IndexFunc(elements, func(element string) bool { return strings.ContainsAny(element, `*?[\`) }))
	root, rest := ".", elements[first:]
	if first > 0 {
		root = strings.Join(elements[:first], "/") + "/"
	}
	return a.deferSearch(root, func(rel string) bool {
		names := strings.Split(rel, "/")
		return len(names) >= len(rest) && slices.EqualFunc(rest, names[:len(rest)], lex.Match)
	})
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
