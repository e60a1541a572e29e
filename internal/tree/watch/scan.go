// Package watch tells which files changed between two moments. It only ever reads them.
//
// A snapshot holds a stamp and a digest for each file. Scanning against one
// costs a stat a file: a folder is listed again, and a file read again, only if its stamp changed.
package watch

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"bailiff/internal/sys/files"
)

// Scope is the files to look at.
type Scope interface {
	Tops() []string
	Enters(dir string) bool
	Protects(file string) bool
}

// Snapshot is the state of a scope's files.
type Snapshot struct{ folders []folder }

// A folder is kept as it is stored, so that loading one costs nothing for each file.
type folder struct {
	path    string
	stamp   uint64 // zero if it has to be listed again
	subdirs string // names, each ended by a zero byte
	names   string // of its files, likewise
	states  string // for each file: stamp, digest, and whether the stamp was too fresh to trust
}

const stateSize = 8 + len(Digest{}) + 1

// parallelFrom is the number of files above which it pays to start threads.
const parallelFrom = 400

// A small scan that is late has met a busy machine, and not too many files, so it gets more time.
const (
	smallScan  = 2000 // files and folders
	smallGrace = 2 * time.Second
	// alwaysRead is the number of files, of up to smallFile bytes, that a scan reads whatever the time.
	alwaysRead = 100
	smallFile  = 256 << 10
)

// How a file changed.
const (
	Created  = "created"
	Modified = "modified"
	Deleted  = "deleted"
)

// Change is a file that differs from a snapshot.
type Change struct {
	Path string
	How  string
	Was  Digest
}

// Limits bound a scan.
type Limits struct {
	Deadline time.Time // when to give up
	// Reading is set when the scan is for its snapshot and not for its changes. Until
	// then it reads the files that have no digest yet; later scans go on with the rest.
	Reading time.Time
}

// Result is what a scan found.
type Result struct {
	*Snapshot
	Changes []Change
	Same    bool // the snapshot is the earlier one, stamps included
	// Complete is false if it ran out of time. The snapshot then only gives the next scan a start.
	Complete bool
}

// Scan looks at the scope's files and compares them with before, which may be empty.
func Scan(scope Scope, before *Snapshot, limits Limits) Result {
	s := scan{scope: scope, limits: limits, now: time.Now(), old: make(map[string]*folder, len(before.folders)), seen: map[string]bool{}}
	for i := range before.folders {
		s.old[before.folders[i].path] = &before.folders[i]
	}
	for _, top := range scope.Tops() {
		s.walk(top)
	}
	changes := make([][]Change, len(s.folders))
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1) - 1); i < len(s.folders) && !s.late(); i = int(next.Add(1) - 1) {
			changes[i] = s.look(&s.folders[i])
		}
	}
	var workers sync.WaitGroup
	for range min(s.files/parallelFrom, runtime.GOMAXPROCS(0)-1, 7) {
		workers.Go(work)
	}
	work()
	workers.Wait()
	if s.gaveUp.Load() {
		return Result{Snapshot: s.partial(before)}
	}
	found := Result{&Snapshot{s.folders}, slices.Concat(changes...), slices.Equal(s.folders, before.folders), true}
	for _, f := range before.folders {
		if !s.seen[f.path] && !Stat(f.path).Dir {
			found.Changes = append(found.Changes, f.deleted(func(string) bool { return true })...)
		}
	}
	return found
}

type scan struct {
	scope   Scope
	limits  Limits
	now     time.Time
	old     map[string]*folder
	seen    map[string]bool
	folders []folder
	files   int
	read    atomic.Int64
	gaveUp  atomic.Bool
}

// partial keeps the folders that were listed, now or before.
func (s *scan) partial(before *Snapshot) *Snapshot {
	for i, f := range s.folders {
		if len(f.states) == strings.Count(f.names, "\x00")*stateSize {
			continue
		}
		s.folders[i].states = ""
		if s.old[f.path] != nil && s.old[f.path].names == f.names {
			s.folders[i].states = s.old[f.path].states
		}
	}
	return &Snapshot{append(s.folders, slices.DeleteFunc(slices.Clone(before.folders), func(f folder) bool { return s.seen[f.path] })...)}
}

func (s *scan) late() bool {
	if over := time.Since(s.limits.Deadline); over > smallGrace || over > 0 && s.files+len(s.folders) > smallScan {
		s.gaveUp.Store(true)
	}
	return s.gaveUp.Load()
}

func join(dir, name string) string {
	return strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator) + name
}

// each calls f with every name in a list, and its position.
func each(names string, f func(i int, name string)) {
	for i := 0; names != ""; i++ {
		var name string
		name, names, _ = strings.Cut(names, "\x00")
		f(i, name)
	}
}

// walk finds the folders and the names in them.
func (s *scan) walk(path string) {
	if s.seen[path] || s.late() {
		return
	}
	info := Stat(path)
	if !info.Dir {
		return
	}
	s.seen[path] = true
	f := folder{path: path, stamp: info.Stamp}
	if old := s.old[path]; old != nil && old.stamp == info.Stamp {
		f.subdirs, f.names = old.subdirs, old.names
	} else if f.subdirs, f.names = s.list(path); info.Fresh(s.now) || s.gaveUp.Load() {
		f.stamp = 0
	}
	s.folders, s.files = append(s.folders, f), s.files+strings.Count(f.names, "\x00")
	each(f.subdirs, func(_ int, name string) { s.walk(join(path, name)) })
}

func (s *scan) list(path string) (subdirs, names string) {
	d, err := files.Open(path, os.O_RDONLY)
	if err != nil {
		return "", ""
	}
	defer d.Close()
	var dirs, plain strings.Builder
	for err == nil && !s.late() {
		var entries []os.DirEntry
		entries, err = d.ReadDir(4096)
		for _, e := range entries {
			if child := join(path, e.Name()); e.IsDir() && s.scope.Enters(child) {
				dirs.WriteString(e.Name() + "\x00")
			} else if !e.IsDir() && s.scope.Protects(child) {
				plain.WriteString(e.Name() + "\x00")
			}
		}
	}
	return dirs.String(), plain.String()
}

type state struct {
	stamp  uint64
	digest Digest
	fresh  bool
}

func (f *folder) state(i int) (st state) {
	var raw [stateSize]byte
	copy(raw[:], f.states[min(i*stateSize, len(f.states)):])
	return state{binary.LittleEndian.Uint64(raw[:]), Digest(raw[8:]), raw[stateSize-1] != 0}
}

func (st state) appendTo(raw []byte) []byte {
	raw = append(binary.LittleEndian.AppendUint64(raw, st.stamp), st.digest[:]...)
	if st.fresh {
		return append(raw, 1)
	}
	return append(raw, 0)
}

func (f *folder) deleted(gone func(name string) bool) (changes []Change) {
	each(f.names, func(i int, name string) {
		if was := f.state(i); was.stamp != 0 && gone(name) {
			changes = append(changes, Change{join(f.path, name), Deleted, was.digest})
		}
	})
	return changes
}

// look fills in the states of a folder's files, and returns how they changed.
func (s *scan) look(f *folder) (changes []Change) {
	old := s.old[f.path]
	if old == nil {
		old = new(folder)
	}
	if f.names == "" && old.names == "" {
		return nil
	}
	d, ok := openDir(f.path)
	if !ok {
		f.names, f.stamp = "", 0
		return nil
	}
	defer d.close()
	var moved map[string]int // where each name was, if the list is not the same
	if old.names != f.names {
		moved = map[string]int{}
		each(old.names, func(i int, name string) { moved[name] = i + 1 })
		changes = old.deleted(func(name string) bool { info := d.lstat(name); return info.Stamp == 0 || info.Dir })
	}
	var room [64 * stateSize]byte
	states := room[:0]
	each(f.names, func(i int, name string) {
		var was state
		if i%1024 == 1023 && s.late() || s.gaveUp.Load() {
			return
		} else if moved == nil {
			was = old.state(i)
		} else if at := moved[name]; at > 0 {
			was = old.state(at - 1)
		}
		is, how := s.compare(f.path, name, d.lstat(name), was)
		states = is.appendTo(states)
		if how != "" && s.limits.Reading.IsZero() {
			changes = append(changes, Change{join(f.path, name), how, was.digest})
		}
	})
	f.states = old.states
	if string(states) != old.states {
		f.states = string(states)
	}
	return changes
}

// compare returns a file's state now, and how it changed, if it did.
func (s *scan) compare(dir, name string, info Info, was state) (is state, how string) {
	known := was.digest != Digest{}
	if info.Stamp == was.stamp && known && !was.fresh {
		return was, ""
	}
	is = state{stamp: info.Stamp, fresh: info.Fresh(s.now)}
	if comparing := s.limits.Reading.IsZero(); comparing && known && !s.late() || !comparing && s.mayRead(info) {
		is.digest = digestOf(join(dir, name), info)
	}
	switch {
	case known && is.digest == was.digest, !known && is.stamp == was.stamp:
		return is, ""
	case was.stamp == 0:
		return is, Created
	case is.stamp == 0:
		return is, Deleted
	}
	return is, Modified
}

func (s *scan) mayRead(info Info) bool {
	return s.read.Add(1) <= alwaysRead && info.size <= smallFile || time.Now().Before(s.limits.Reading)
}
