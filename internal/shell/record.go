package shell

import (
	"path/filepath"
	"strings"
)

// Whether a write to a symbolic link changes what it points to, or the link itself.
const (
	follow  = true
	replace = false
)

// write records a change to name, and applies it to our picture of the disk.
func (a *analyzer) write(name string, w Write, followLink bool) {
	if device(name) {
		return
	}
	if !Known(a.abs(name)) || len(a.e.Writes) >= 2*maxCommands {
		a.opaque("a write to " + name[:min(len(name), 200)])
		if strings.HasPrefix(a.abs(name), Unknown) || len(a.e.Writes) >= 2*maxCommands {
			return
		}
	}
	if pick, found := a.searches[name]; found { // what a search will find
		name, _, _ = strings.Cut(name, Unknown)
		w.Tree, w.Some, w.pick = true, true, pick
	}
	a.work += 2
	w.Path, w.Real = a.locate(name, followLink)
	w.Delete, w.Command = w.Kind == Remove, a.at.parent
	if !w.HasContent {
		w.Content = ""
	}
	old := node{}
	if Known(w.Real) {
		old = a.lstat(w.Real)
	}
	switch {
	case old.kind == folder && w.Kind == Create:
		return
	case old.kind == missing && w.Kind != Modify && w.Kind != Create && a.settled() && strings.Contains(name, "*"):
		return // a pattern that matched nothing
	case old.kind == regular || old.kind == link:
		w.Tree, w.Some = false, false
		if w.Kind != Remove && old.info != nil && hardLinked(old.info) {
			a.opaque("a hard link")
		}
	}
	a.e.Writes = append(a.e.Writes, w)
	if Known(w.Real) {
		a.apply(w, old)
	}
}

// apply changes our picture of the disk, in which w's path was old.
func (a *analyzer) apply(w Write, old node) {
	a.unsettled = a.unsettled || w.Some || a.at.conditional && w.Kind != Attributes
	if w.Some || w.Kind == Attributes || w.Kind == Modify && old.kind == folder {
		return
	}
	n := node{written: true}
	switch w.Kind {
	case Remove:
		if a.at.conditional || old.kind == folder && !w.Tree && len(a.readDir(w.Real)) > 0 {
			return
		}
		a.forget(w.Real)
	case Create:
		if old.kind != missing {
			return
		}
		n.kind = folder
	default:
		n.kind, n.content = regular, Unknown
		switch source := a.nodes[w.From]; {
		case w.HasContent && !w.Append:
			n.content = w.Content
		case w.HasContent && old.kind == missing && !a.noDisk:
			n.content = w.Content
		case w.HasContent && old.written && old.from == "" && len(old.content) < maxSource:
			n.content = old.content + w.Content
			a.work += len(n.content) >> 10
		case source.written:
			n.content, n.from = source.content, source.from
		default:
			n.from = w.From
		}
	}
	if parent := filepath.Dir(w.Real); w.Kind != Remove && !a.noDisk && a.lstat(parent).kind != folder {
		a.unsettled = true // it fails, or makes its folders as well
		return
	}
	a.remember(w.Real, n)
}

func (a *analyzer) modify(name string) { a.write(name, Write{}, follow) }

func (a *analyzer) remove(name string, tree bool) {
	a.write(name, Write{Kind: Remove, Tree: tree}, replace)
}

// makeFolders records the folders that are missing on the way to name, and name itself.
func (a *analyzer) makeFolders(name string) {
	name = filepath.ToSlash(name)
	if !a.noDisk && Known(name) && len(name) < maxPath {
		for i := 1; i < len(name)-1 && a.spend(0); i++ {
			if name[i] == '/' && a.stat(name[:i]).kind == missing {
				a.write(name[:i], Write{Kind: Create}, follow)
			}
		}
	}
	a.write(name, Write{Kind: Create}, follow)
}

// some records a write to the files under name that pick chooses.
func (a *analyzer) some(name string, w Write, pick func(file string) bool) {
	w.Tree, w.Some, w.pick = true, true, pick
	a.write(name, w, follow)
}

// named returns a filter for files whose base name matches one of the space-separated patterns.
func named(patterns string) func(string) bool {
	return func(file string) bool {
		for pattern := range strings.SplitSeq(patterns, " ") {
			if wildcard(pattern, base(file)) {
				return true
			}
		}
		return false
	}
}
