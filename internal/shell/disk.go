package shell

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode"

	"bailiff/internal/launcher"
	"bailiff/internal/shell/lex"
	"bailiff/internal/sys/files"
)

const (
	maxLinks = 40 // as in Linux
	maxPath  = lex.MaxPath
	slash    = string(filepath.Separator)
)

type nodeKind uint8

const (
	missing nodeKind = iota
	regular
	folder
	link
)

// node is what a path is on the disk, or will be once the line has got this far.
type node struct {
	kind    nodeKind
	target  string // of a link
	content string // of a file that the line writes
	from    string // the file on the disk that it is a copy of
	info    fs.FileInfo
	written bool // by the line, so the disk has nothing to say about it or what is under it
}

// disk is our picture of one machine's files.
type disk struct {
	onDisk, noDisk bool                // whether it is the real one, or there is none
	nodes          map[string]node     // the disk as far as it was seen, and as the line leaves it
	children       map[string][]string // what the line has put in each folder, or taken out
	listings       map[string][]entry
	unsettled      bool            // the line may have changed the disk in ways that nodes lacks
	made, gone     map[string]bool // the paths that the line has made, and those that it has removed
	searches       map[string]func(string) bool
	repos          []*repoState

	copies    map[string]contents // what the line has copied into each file
	copyOrder []string            // its keys
}

// settled reports whether the disk is known as it will be at this point of the line.
func (a *analyzer) settled() bool { return !a.noDisk && !a.unsettled && len(a.e.Opaque) == 0 }

// mayRead charges for one look at the disk.
func (a *analyzer) mayRead() bool {
	if a.noDisk {
		return false
	}
	if a.firstRead.IsZero() {
		a.firstRead = time.Now()
	} else if time.Since(a.firstRead) > slowDisk {
		a.work += budget
	}
	// A share is kept for resolving the links of what the line itself names.
	return a.spend(diskCost) || a.work < budget+budget/4
}

func (a *analyzer) remember(path string, n node) {
	if a.nodes == nil {
		a.nodes = map[string]node{}
	}
	if old := a.nodes[path]; n.written && !old.written {
		if a.children == nil {
			a.children = map[string][]string{}
		}
		a.children[filepath.Dir(path)] = append(a.children[filepath.Dir(path)], filepath.Base(path))
	}
	a.nodes[path] = n
}

// forget notes that a path is removed, with all that the line has put under it.
func (a *analyzer) forget(dir string) {
	for _, name := range a.children[dir] {
		a.forget(lex.Join(dir, name))
		delete(a.nodes, lex.Join(dir, name))
	}
	delete(a.children, dir)
	if a.made[dir] {
		a.gone[dir] = true
	}
}

// lstat looks at a path whose folder is already resolved.
func (a *analyzer) lstat(path string) node {
	n, seen := a.nodes[path]
	if path == slash {
		return node{kind: folder}
	}
	if n.written {
		return n
	}
	if parent, ok := a.nodes[filepath.Dir(path)]; ok && (parent.written || parent.kind != folder) {
		return node{}
	}
	if seen || !a.mayRead() {
		return n
	}
	if info, err := a.FS.Lstat(path); err == nil {
		n = (node{kind: kindOf(info.Mode()), info: info})
		if n.kind == link {
			n.target, _ = a.FS.Readlink(path) // an empty target leads nowhere
		}
	}
	a.remember(path, n)
	return n
}

func kindOf(mode fs.FileMode) nodeKind {
	switch {
	case mode.IsDir():
		return folder
	case mode&fs.ModeSymlink != 0:
		return link
	}
	return regular
}

// stat looks at what name leads to.
func (a *analyzer) stat(name string) node {
	if path := a.abs(name); Known(path) {
		return a.lstat(a.resolve(path, true))
	}
	return node{}
}

func (a *analyzer) isFolder(name string) bool { return a.stat(name).kind == folder }

// abs makes name absolute without cleaning it, since ".." after a link is not
// a step back in the text. The result starts with Unknown if the start is unknown.
func (a *analyzer) abs(name string) string {
	if runtime.GOOS == "windows" {
		name = a.onWindows(name)
	}
	switch {
	case len(name) > maxPath:
		return Unknown
	case filepath.IsAbs(name) || strings.HasPrefix(name, slash) || strings.HasPrefix(name, Unknown):
		return name
	case a.sh.dir == "":
		return lex.Join(Unknown, name)
	}
	return lex.Join(a.sh.dir, name)
}

// onWindows spells a path as Windows does, with its drive if it starts at the top of one.
func (a *analyzer) onWindows(name string) string {
	if a.at.machine != nil {
		return filepath.FromSlash(name)
	}
	if rest, inTemp := files.Below("/tmp", name); inTemp && a.Dialect != launcher.PowerShell { // as Git Bash has it
		name = lex.Join(os.TempDir(), rest)
	}
	name = filepath.FromSlash(FromGitBash(name))
	volume := filepath.VolumeName(name)
	if volume == "" && strings.HasPrefix(name, slash) {
		return filepath.VolumeName(cmp.Or(a.sh.dir, a.Dir)) + name
	}
	if len(volume) == 2 {
		return strings.ToUpper(volume) + name[2:]
	}
	return name
}

// FromGitBash returns "C:/Users" for Git Bash's "/c/Users", on Windows. Any other path stays as it is.
func FromGitBash(name string) string {
	if runtime.GOOS != "windows" || len(name) < 2 || name[0] != '/' || !unicode.IsLetter(rune(name[1])) || len(name) > 2 && name[2] != '/' {
		return name
	}
	return strings.ToUpper(name[1:2]) + ":" + cmp.Or(name[2:], "/")
}

// folder returns name as a working folder, or "" if it is unknown.
func (a *analyzer) folder(name string) string {
	if path := a.abs(name); !strings.HasPrefix(path, Unknown) && len(path) < maxPath {
		return filepath.Clean(path)
	}
	return ""
}

// resolve follows the links in an absolute path, the last element's only if followLast.
func (a *analyzer) resolve(path string, followLast bool) string {
	if a.noDisk && a.nodes == nil {
		return filepath.Clean(path)
	}
	volume := filepath.VolumeName(path)
	done, rest := volume+slash, path[len(volume):]
	for links := 0; rest != ""; {
		name, after, more := strings.Cut(rest, slash)
		rest = after
		switch {
		case name == "" || name == ".":
			continue
		case name == "..":
			done = filepath.Dir(done)
			continue
		case !Known(name):
			return filepath.Join(done, name, rest)
		}
		next := lex.Join(done, name)
		n := a.lstat(next)
		if n.kind == link && (followLast || more) && links < maxLinks {
			links++
			target := filepath.FromSlash(n.target)
			if filepath.IsAbs(target) {
				volume = filepath.VolumeName(target)
				done, target = volume+slash, target[len(volume):]
			}
			if more {
				target += slash + rest
			}
			rest = target
			continue
		}
		if n.info != nil && !files.Inside(next, a.Dir) && (runtime.GOOS != "linux" || !a.onDisk) {
			next = a.ownCase(done, name)
		}
		done = next
	}
	return done
}

// ownCase returns the path of something that exists as the disk spells it,
// which differs from name only where the disk ignores case.
func (a *analyzer) ownCase(dir, name string) string {
	entries := a.readDir(dir)
	if !slices.ContainsFunc(entries, func(e entry) bool { return e.name == name }) {
		if i := slices.IndexFunc(entries, func(e entry) bool { return strings.EqualFold(e.name, name) }); i >= 0 {
			name = entries[i].name
			a.lstat(lex.Join(dir, name))
		}
	}
	return lex.Join(dir, name)
}

// locate returns name as an absolute, clean path, and with its links resolved.
func (a *analyzer) locate(name string, followLast bool) (path, real string) {
	spelled := a.abs(name)
	path, real = filepath.Clean(spelled), a.resolve(spelled, followLast)
	if path != real && strings.Contains(spelled, "..") && a.resolve(path, followLast) != real {
		path = real
	}
	return path, real
}

type entry struct {
	name string
	kind nodeKind
}

// readDir lists a resolved folder.
func (a *analyzer) readDir(dir string) []entry {
	entries, seen := a.listings[dir]
	if n := a.lstat(dir); n.kind != folder || n.written {
		entries = nil
	} else if !seen && a.spend(3*diskCost) && a.mayRead() {
		found, _ := a.FS.ReadDir(dir) // the shell passes over what it cannot read
		for _, e := range found {
			entries = append(entries, entry{e.Name(), kindOf(e.Type())})
		}
		if a.listings == nil {
			a.listings = map[string][]entry{}
		}
		a.listings[dir] = entries
	}
	a.work += len(entries)
	if len(a.children[dir]) == 0 {
		return entries
	}
	entries = slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return a.nodes[lex.Join(dir, e.name)].written })
	for _, name := range a.children[dir] {
		if kind := a.nodes[lex.Join(dir, name)].kind; kind != missing {
			entries = append(entries, entry{name, kind})
		}
	}
	a.work += len(entries)
	slices.SortFunc(entries, func(x, y entry) int { return strings.Compare(x.name, y.name) })
	return entries
}

// walk visits what is under the folder name, parents first, by its path from
// there; visit says whether to enter a folder. It reports whether it saw
// everything, which it gives up on after limit entries.
func (a *analyzer) walk(name string, limit int, visit func(rel string, kind nodeKind) bool) bool {
	top := a.abs(name)
	if !Known(top) || a.noDisk {
		return false
	}
	top = a.resolve(top, true)
	var enter func(rel string) bool
	enter = func(rel string) bool {
		entries := a.readDir(filepath.Join(top, rel))
		limit -= len(entries) + 6*diskCost
		if limit < 0 || len(rel) > maxPath || !a.spend(0) {
			return false
		}
		for _, e := range entries {
			if visit(rel+e.name, e.kind) && e.kind == folder && !enter(rel+e.name+"/") {
				return false
			}
		}
		return true
	}
	return enter("")
}

// content returns the text of a file, or Unknown.
func (a *analyzer) content(name string) string {
	if name == "-" || name == "/dev/stdin" {
		return a.stdin()
	}
	return a.read(name, maxValue)
}

func (a *analyzer) read(name string, limit int64) string {
	path := a.abs(name)
	if n := a.nodes[name]; n.written && device(name) {
		return n.content // a process substitution
	}
	if !Known(path) || device(path) {
		return Unknown
	}
	path = a.resolve(path, true)
	n := a.lstat(path)
	switch {
	case n.kind != regular:
		return Unknown
	case n.from != "":
		path = n.from
	case n.written:
		return n.content
	}
	if !a.spend(4*diskCost) || !a.mayRead() {
		return Unknown
	}
	data, err := a.FS.ReadFile(path, limit)
	a.work += len(data) >> 8
	if err != nil {
		return Unknown
	}
	if text := files.Text(data); Known(text) {
		return text
	}
	return Unknown // not text
}
