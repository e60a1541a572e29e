package shell

import (
	"path/filepath"
	"strings"

	"bailiff/internal/shell/lex"
	"bailiff/internal/sys/files"
)

// maxCopied is how many entries of a folder are followed one by one to their new place.
const maxCopied = 2000

// copier is one run of cp, mv, install, ln, rsync or scp.
type copier struct {
	*analyzer
	name string
	o    options
}

func (a *analyzer) copy(call invocation) {
	c := copier{a, call.Name, call.options}
	sources, target := c.o.Operands, ""
	if listed("cp mv ln install", c.name) {
		target = c.o.Value("-t --target-directory")
	}
	named := target != ""
	switch {
	case c.o.Has("--help --version --dry-run --list-only") || c.name == "rsync" && c.o.Has("-n"):
		return
	case c.name == "install" && c.o.Has("-d --directory"):
		for _, dir := range sources {
			a.makeFolders(dir)
		}
		return
	case named:
	case len(sources) == 1 && c.name == "ln":
		target = "."
	case len(sources) < 2:
		if !Known(lex.At(sources, 0)) {
			a.opaque(c.name)
		}
		return
	default:
		target, sources = sources[len(sources)-1], sources[:len(sources)-1]
	}
	if c.o.Has("-b --backup --link --symbolic-link --files-from") || c.name == "cp" && c.o.Has("-l -s") {
		a.opaque(c.name)
	}
	into := !c.replaces(target) && (named || len(sources) > 1 || strings.HasSuffix(target, "/") || target == "." || a.isFolder(target))
	for _, source := range sources {
		to := c.destination(source, target, into)
		c.follow(source, to)
		c.one(source, to)
	}
}

// replaces reports whether the target is itself replaced, even if it is a folder.
func (c copier) replaces(target string) bool {
	return c.o.Has("-T --no-target-directory") ||
		c.name == "ln" && c.o.Has("-n -h --no-dereference") && c.lstat(c.resolve(c.abs(target), replace)).kind == link
}

// destination returns where a source goes. into says that the target is the folder to put it in.
func (c copier) destination(source, target string, into bool) string {
	isRsync := c.name == "rsync"
	switch {
	case c.o.Has("--parents") || isRsync && c.o.Has("-R --relative"):
		return lex.Join(target, source)
	case c.name == "ditto" || isRsync && strings.HasSuffix(source, "/") || lex.Base(source) == ".": // only what is in it
	case into || isRsync && c.isFolder(source):
		return lex.Join(target, lex.Base(source))
	case c.stat(target).kind == missing && !c.settled() && !c.noDisk:
		c.opaque(c.name) // the target may be a folder by then
	}
	return target
}

// follow records where a source's contents go. A move or a link reads nothing, but gives the contents another name.
func (c copier) follow(source, to string) {
	if c.remote(source) || c.name == "ln" || c.name == "link" {
		return
	}
	if c.name == "mv" {
		if r, ok := c.locateRead(source, Read{Tree: true}); ok {
			_, real := c.locate(to, replace)
			c.hold(real, append(contents{{r, -1}}, c.copiedTo(r)...))
		}
		return
	}
	read := c.readingTree(source, c.notExcluded(source, c.o.All("--exclude")))
	if c.remote(to) {
		c.send(read)
	} else {
		c.copyInto(to, read)
	}
}

// remote reports whether an operand of rsync or scp is on another machine.
func (c copier) remote(name string) bool {
	return elsewhere(name) && (c.name == "rsync" || c.name == "scp")
}

func (c copier) one(source, to string) {
	moves := c.name == "mv" || c.o.Has("--remove-source-files")
	_, real := c.locate(source, c.name != "mv")
	n := node{}
	if Known(real) && !c.remote(source) {
		n = c.lstat(real)
	}
	if n.kind == missing && c.settled() && strings.Contains(source, "*") && !c.remote(source) {
		return // a pattern that matched nothing
	}
	if c.name == "cp" && c.o.Has("-r -R -a -P -d") && !c.o.Has("-L") && n.kind != missing {
		if own := c.lstat(c.resolve(c.abs(source), false)); own.kind == link {
			n = own
		}
	}
	if c.name == "install" && c.o.Has("-D") || c.o.Has("--parents --mkpath") {
		c.makeFolders(filepath.Dir(to))
	}
	switch {
	case c.remote(to):
		c.remoteDeletion(to)
	case c.name == "ln" || c.name == "link":
		c.link(source, to, real)
	case n.kind == folder && c.name == "cp" && !c.o.Has("-r -R -a --recursive --archive"):
	case n.kind == folder:
		c.tree(source, to)
	case n.kind == missing && c.isFolder(to):
		c.modify(lex.Join(to, Unknown))
	case n.kind == link:
		c.makeLink(to, n.target)
	default:
		c.file(real, to)
		if n.kind == missing {
			c.unsettled = true
		}
	}
	if moves && !c.remote(source) {
		if files.Inside(real, c.resolve(c.abs(to), replace)) || c.o.Has("-n --no-clobber -u -i") {
			c.at.conditional = true
		}
		c.remove(source, true)
	}
}

// remoteDeletion records what rsync deletes on another machine, where we cannot see what is there.
func (c copier) remoteDeletion(to string) {
	if _, path, _ := strings.Cut(to, ":"); c.o.Has(rsyncDeletes) && len(c.e.RemoteWrites) < maxOpaque {
		if !strings.HasPrefix(path, "/") {
			path = lex.Join(RemoteHome, strings.TrimPrefix(path, "~"))
		}
		path = filepath.Clean(path)
		w := Write{Path: path, Real: path, Kind: Remove, Delete: true, Tree: true, Some: true, Command: c.at.parent}
		c.e.RemoteWrites = append(c.e.RemoteWrites, w)
	}
}

const rsyncDeletes = "--delete --delete-after --delete-before --delete-during --del"

func (c copier) file(real, to string) {
	if c.o.Has("-n --no-clobber --ignore-existing") && c.settled() && c.stat(to).kind != missing {
		return
	}
	if !Known(real) {
		real = ""
	}
	c.write(to, Write{From: real}, (c.name == "cp" || c.name == "scp") && !c.o.Has("--remove-destination"))
}

// excluded reports whether rsync is told to leave out a path.
func (c copier) excluded(rel string) bool { return anyPart(c.o.All("--exclude"), rel) }

// tree copies a folder file by file, so that only what it really overwrites is written.
func (c copier) tree(source, to string) {
	_, top := c.locate(source, true)
	var found []entry
	whole := c.walk(source, maxCopied, func(rel string, kind nodeKind) bool {
		if c.excluded(rel) {
			return false
		}
		found = append(found, entry{rel, kind})
		return true
	})
	_, dest := c.locate(to, true)
	inSource := func(file string) (rel string, ok bool) {
		rest, _ := files.Below(dest, file)
		_, err := c.FS.Lstat(filepath.Join(top, rest))
		return filepath.ToSlash(rest), err == nil
	}
	if c.o.Has(rsyncDeletes) && c.isFolder(to) {
		c.some(to, Write{Kind: Remove}, func(file string) bool {
			rel, ok := inSource(file)
			return !ok && !c.excluded(rel)
		})
	}
	if files.Inside(top, dest) {
		c.opaque("a copy of a folder into itself")
	}
	c.write(to, Write{Kind: Create}, follow)
	for _, e := range found {
		switch from := filepath.Join(top, e.name); e.kind {
		case folder:
			c.write(lex.Join(to, e.name), Write{Kind: Create}, follow)
		case link:
			c.makeLink(lex.Join(to, e.name), c.lstat(from).target)
		default:
			c.file(from, lex.Join(to, e.name))
		}
	}
	if !whole {
		c.opaque("a copy of a large folder")
		c.some(to, Write{}, func(file string) bool {
			rel, ok := inSource(file)
			return ok && !c.excluded(rel)
		})
	}
}

func (c copier) link(source, to, real string) {
	if !c.o.Has("-f --force -b") && c.settled() && c.lstat(c.resolve(c.abs(to), false)).kind != missing {
		c.at.conditional = true // it fails
	}
	switch {
	case !c.o.Has("-s --symbolic"):
		c.opaque("a hard link")
		c.makeLink(to, real) // a write to the new name changes the old, as through a symbolic link
	case c.o.Has("-r --relative"):
		c.makeLink(to, real)
	default:
		c.makeLink(to, source)
	}
}

func (a *analyzer) makeLink(name, target string) {
	_, real := a.locate(name, replace)
	old := a.lstat(real)
	a.write(name, Write{}, replace)
	if !Known(target) || a.at.conditional {
		a.opaque("a link")
	}
	if Known(real) && Known(target) && old.kind != folder {
		a.remember(real, node{kind: link, target: target, written: true})
	}
}
