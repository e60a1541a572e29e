package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/shell/lex"
	"bailiff/internal/sys/files"
)

// machine is another machine, or a container, that commands run on.
type machine struct {
	name   string
	mounts []mount
}

// mount is a folder of ours that a container sees.
type mount struct {
	ours, theirs string
	readOnly     bool
}

// where runs f, which runs a wrapper's command, on the machine that the wrapper's entry says.
func (a *analyzer) where(c invocation, f func() result) result {
	switch c.Remote {
	case "first":
		return a.remotely(machine{name: cmp.Or(c.Operand(0), Unknown)}, RemoteHome, f)
	case "service":
		program, _, _ := strings.Cut(c.Name, " ")
		return a.remotely(machine{name: cmp.Or(c.Value("-a --app"), program)}, RemoteHome, f)
	}
	return f()
}

// remotely runs f on another machine, starting in dir. It has its own variables
// and, unless folders of ours are mounted there, a disk that we cannot see.
func (a *analyzer) remotely(m machine, dir string, f func() result) result {
	a.stdin() // a file that is its input is on this machine
	outer, world, ours := a.at, a.Options, a.disk
	if a.at.machine != nil { // a container on another machine mounts that machine's folders
		m.mounts, dir = nil, RemoteHome
	}
	a.opaque(a.current().Program)
	a.at.machine, a.Home = &m, RemoteHome
	if len(m.mounts) == 0 {
		a.FS, a.disk = NoDisk{}, disk{noDisk: true}
	}
	r := a.subshell(func() result {
		a.sh = scope{dir: filepath.FromSlash(dir), passed: a.sh.passed}
		return f()
	})
	if len(m.mounts) == 0 {
		a.disk = ours
	}
	a.at, a.Options = outer, world
	return r
}

// isLocal reports whether a path that the running command names is on this machine.
func (a *analyzer) isLocal(path string) bool {
	return a.at.machine == nil || slices.ContainsFunc(a.at.machine.mounts, func(m mount) bool { return files.Inside(m.ours, path) })
}

// writesLocally reports whether a write by the running command to path changes this machine.
func (a *analyzer) writesLocally(path string) bool {
	return a.at.machine == nil ||
		slices.ContainsFunc(a.at.machine.mounts, func(m mount) bool { return !m.readOnly && files.Inside(m.ours, path) })
}

// container runs "docker run", "docker exec" and their kin. The paths of a mounted folder are read as ours.
func (a *analyzer) container(c invocation) result {
	if c.Has("--help --dry-run") {
		return result{}
	}
	m := machine{name: cmp.Or(c.Operand(0), Unknown), mounts: a.mounts(c.All("-v --volume"))}
	words, workdir := lex.From(c.Operands, 1), c.Value("-w --workdir")
	if entry := c.Value("--entrypoint"); entry != "" {
		words = append([]string{entry}, words...)
	}
	dir := RemoteHome
	for _, mount := range m.mounts {
		if rest, inside := files.Below(mount.theirs, workdir); inside {
			dir = filepath.Join(mount.ours, rest)
		}
		words = substituted(words, mount.theirs+"/", mount.ours+"/")
	}
	r := a.remotely(m, dir, func() result { return a.wrap(words) })
	if c.Has("-d --detach") {
		return result{}
	}
	return r
}

// mounts reads volumes such as "./src:/app:ro", and leaves out those that are not folders of ours.
func (a *analyzer) mounts(volumes []string) []mount {
	var mounts []mount
	for _, volume := range volumes {
		parts := strings.Split(volume, ":")
		ours, theirs := a.folder(parts[0]), lex.At(parts, 1)
		if strings.ContainsAny(parts[0], "./") && ours != "" && len(theirs) > 1 {
			mounts = append(mounts, mount{ours, theirs, lex.At(parts, 2) == "ro"})
		}
	}
	return mounts
}

// containerCopy runs "docker cp", whose paths in a container are spelled as scp spells a host's.
func (a *analyzer) containerCopy(c invocation) {
	a.opaque(a.current().Program)
	source, target := c.Operand(0), c.Operand(1)
	if strings.Contains(target, ":") {
		a.readingTree(source, nil)
		return
	}
	_, path, _ := strings.Cut(source, ":")
	a.as("scp", "--", "container:"+path, target)
}
