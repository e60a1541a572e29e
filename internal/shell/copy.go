package shell

import (
	"path/filepath"
	"slices"
	"strings"
)

// maxCopied is how many entries of a folder are followed one by one to their new place.
const maxCopied = 2000

// copier is one run of cp, mv, install, ln or rsync.
type copier struct {
	*analyzer
	name string
	o    options
}

func (a *analyzer) copy(name string, args []string) {
	values := "-t --target-directory -S --suffix"
	switch name {
	case "install":
		values += " -m --mode -o --owner -g --group"
	case "rsync":
		values = "-e --rsh -f --filter --exclude --include --exclude-from --include-from --files-from --chmod --chown --backup-dir --link-dest --log-file"
	case "scp":
		values = "-i -P -o -F -J -l -c -S"
	}
	c := copier{a, name, flags(args, values)}
	sources := c.o.operands
	target := c.o.value("-t --target-directory")
	switch {
	case c.o.has("--help --version --dry-run --list-only") || name == "rsync" && c.o.has("-n"):
		return
	case name == "install" && c.o.has("-d --directory"):
		for _, dir := range sources {
			a.makeFolders(dir)
		}
		return
	case target != "":
	case len(sources) == 1 && name == "ln":
		target = "."
	case len(sources) < 2:
		if !Known(at(sources, 0)) {
			a.opaque(name)
		}
		return
	default:
		target, sources = sources[len(sources)-1], sources[:len(sources)-1]
	}
	into := c.o.has("-t --target-directory") || len(sources) > 1 || strings.HasSuffix(target, "/") || target == "." || a.isFolder(target)
	if c.o.has("-T --no-target-directory") || name == "ln" && c.o.has("-n -h --no-dereference") && a.lstat(a.resolve(a.abs(target), false)).kind == link {
		into = false
	}
	if c.o.has("-b --backup --link --symbolic-link --files-from") || name == "cp" && c.o.has("-l -s") {
		a.opaque(name)
	}
	for _, source := range sources {
		to := target
		switch contents := name == "ditto" || name == "rsync" && strings.HasSuffix(source, "/") || base(source) == "."; {
		case c.o.has("--parents") || name == "rsync" && c.o.has("-R --relative"):
			to = join(target, source)
		case contents:
		case into || name == "rsync" && a.isFolder(source):
			to = join(target, base(source))
		case a.stat(target).kind == missing && !a.settled() && !a.noDisk:
			a.opaque(name) // the target may be a folder by then
		}
		c.one(source, to)
	}
}

// remote reports whether an operand of rsync or scp is on another machine.
func (c copier) remote(name string) bool {
	host, _, ok := strings.Cut(name, ":")
	return ok && len(host) > 1 && !strings.Contains(host, "/") && (c.name == "rsync" || c.name == "scp")
}

func (c copier) one(source, to string) {
	moves := c.name == "mv" || c.o.has("--remove-source-files")
	_, real := c.locate(source, c.name != "mv")
	n := node{}
	if Known(real) && !c.remote(source) {
		n = c.lstat(real)
	}
	if n.kind == missing && c.settled() && strings.Contains(source, "*") && !c.remote(source) {
		return // a pattern that matched nothing
	}
	if c.name == "cp" && c.o.has("-r -R -a -P -d") && !c.o.has("-L") && n.kind != missing {
		if own := c.lstat(c.resolve(c.abs(source), false)); own.kind == link {
			n = own
		}
	}
	if c.name == "install" && c.o.has("-D") || c.o.has("--parents --mkpath") {
		c.makeFolders(filepath.Dir(to))
	}
	switch {
	case c.remote(to):
	case c.name == "ln" || c.name == "link":
		c.link(source, to, real)
	case n.kind == folder && c.name == "cp" && !c.o.has("-r -R -a --recursive --archive"):
	case n.kind == folder:
		c.tree(source, to)
	case n.kind == missing && c.isFolder(to):
		c.modify(join(to, Unknown))
	case n.kind == link:
		c.makeLink(to, n.target)
	default:
		c.file(real, to)
		if n.kind == missing {
			c.unsettled = true
		}
	}
	if moves && !c.remote(source) {
		if _, itself := within(real, c.resolve(c.abs(to), false)); itself || c.o.has("-n --no-clobber -u -i") {
			c.at.conditional = true
		}
		c.remove(source, true)
	}
}

func (c copier) file(real, to string) {
	if c.o.has("-n --no-clobber --ignore-existing") && c.settled() && c.stat(to).kind != missing {
		return
	}
	if !Known(real) {
		real = ""
	}
	c.write(to, Write{From: real}, (c.name == "cp" || c.name == "scp") && !c.o.has("--remove-destination"))
}

// excluded reports whether rsync is told to leave out a path.
func (c copier) excluded(rel string) bool {
	return slices.ContainsFunc(c.o.all("--exclude"), func(pattern string) bool {
		pattern = strings.Trim(pattern, "/")
		return wildcard(pattern, rel) || wildcard(pattern+"/*", rel) || wildcard("*/"+pattern, rel) || wildcard("*/"+pattern+"/*", rel)
	})
}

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
		rest, _ := within(dest, file)
		_, err := c.FS.Lstat(top + rest)
		return strings.TrimPrefix(filepath.ToSlash(rest), "/"), err == nil
	}
	if c.o.has("--delete --delete-after --delete-before --delete-during --del") && c.isFolder(to) {
		c.some(to, Write{Kind: Remove}, func(file string) bool { rel, ok := inSource(file); return !ok && !c.excluded(rel) })
	}
	if _, itself := within(top, dest); itself {
		c.opaque("a copy of a folder into itself")
	}
	c.write(to, Write{Kind: Create}, follow)
	for _, e := range found {
		switch from := filepath.Join(top, e.name); e.kind {
		case folder:
			c.write(join(to, e.name), Write{Kind: Create}, follow)
		case link:
			c.makeLink(join(to, e.name), c.lstat(from).target)
		default:
			c.file(from, join(to, e.name))
		}
	}
	if !whole {
		c.opaque("a copy of a large folder")
		c.some(to, Write{}, func(file string) bool { rel, ok := inSource(file); return ok && !c.excluded(rel) })
	}
}

func (c copier) link(source, to, real string) {
	if !c.o.has("-f --force -b") && c.settled() && c.lstat(c.resolve(c.abs(to), false)).kind != missing {
		c.at.conditional = true // it fails
	}
	switch {
	case !c.o.has("-s --symbolic"):
		c.opaque("a hard link")
		c.makeLink(to, real) // a write to the new name changes the old, as through a symbolic link
	case c.o.has("-r --relative"):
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
