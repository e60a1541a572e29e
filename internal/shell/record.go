package shell

import (
	"path/filepath"
	"strings"

	"bailiff/internal/shell/lex"
)

// Whether a write to a symbolic link changes what it points to, or the link itself.
const (
	follow  = true
	replace = false
)

const maxWrites = 2 * maxCommands

// write records a change to name, and applies it to our picture of the disk.
func (a *analyzer) write(name string, w Write, followLink bool) {
	if device(name) && !diskDevice(name) {
		return
	}
	w.Delete, w.Command = w.Kind == Remove, a.at.parent
	if a.at.dryRun && a.at.conditional {
		w.Possible = true
		a.opaque("a dry run")
	}
	if a.guessed {
		a.opaque("a path from the environment") // the shell's own may differ
	}
	if !w.HasContent {
		w.Content = ""
	}
	path, tooMany := a.abs(name), len(a.e.Writes)+len(a.e.RemoteWrites) >= maxWrites
	if !Known(path) || tooMany {
		a.opaque("a write to " + name[:min(len(name), 200)])
		a.noteIfUnset(name, w)
	}
	if strings.HasPrefix(path, Unknown) || tooMany {
		return
	}
	if pick, found := a.searches[name]; found { // what a search will find
		name, _, _ = strings.Cut(name, Unknown)
		w.Tree, w.Some, w.pick = true, true, pick
	}
	a.work += 2
	w.Path, w.Real = a.locate(name, followLink)
	switch {
	case !a.writesLocally(w.Path):
		a.e.RemoteWrites = append(a.e.RemoteWrites, w)
	case Known(w.Real):
		a.writeKnown(w, strings.Contains(name, "*"))
	default:
		a.e.Writes = append(a.e.Writes, w)
	}
}

// writeKnown records a write to a path that is wholly known, in the light of what is there.
func (a *analyzer) writeKnown(w Write, isPattern bool) {
	old, makes := a.lstat(w.Real), w.Kind == Modify || w.Kind == Create
	switch {
	case old.kind == folder && w.Kind == Create:
		return
	case old.kind == missing && !makes && a.settled() && isPattern:
		return // it matched nothing
	case old.kind == regular || old.kind == link:
		w.Tree, w.Some = false, false
		if w.Kind != Remove && old.info != nil && hardLinked(old.info) {
			a.opaque("a hard link")
		}
	case old.kind == missing && makes && a.onDisk && a.work < budget && !a.existed(w.Real):
		if a.made == nil {
			a.made, a.gone = map[string]bool{}, map[string]bool{}
		}
		a.made[w.Real] = true
	}
	if makes {
		delete(a.gone, w.Real)
	}
	a.e.Writes = append(a.e.Writes, w)
	a.apply(w, old)
}

// existed reports whether a path was there before the line, whatever the line has done to it since.
func (a *analyzer) existed(real string) bool {
	_, err := a.FS.Lstat(real)
	return err == nil
}

// noteIfUnset records what a write to name becomes if the variables in it are empty.
func (a *analyzer) noteIfUnset(name string, w Write) {
	for _, o := range a.at.origins {
		if path := a.abs(o.ifUnset); o.word == name && o.ifUnset != "" && Known(path) && a.at.machine == nil && len(a.e.IfUnset) < maxOpaque {
			w.Path = filepath.Clean(path)
			w.Real = w.Path
			a.e.IfUnset = append(a.e.IfUnset, UnsetWrite{w, o.unset})
		}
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
		for pattern := range strings.FieldsSeq(patterns) {
			if lex.Match(pattern, lex.Base(file)) {
				return true
			}
		}
		return false
	}
}
