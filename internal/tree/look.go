package tree

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
)

// ErrTooWide reports a tree that is too big to look at, such as a home folder.
var ErrTooWide = errors.New("it has too many files")

// Look returns the state of the tree at root, and saves the contents that git could not give back.
// It leaves out what can be rebuilt and what is too big: see [State.Gaps].
func (s *Store) Look(root string) (State, error) {
	return s.newScan(root, looking).look(s.cachePath(root))
}

// Scope picks the files to watch, by their absolute paths.
type Scope interface {
	Key() string // the same whenever the answers are
	Enters(dir string) bool
	Protects(file string) bool
}

// Watch is Look for the files of a scope under dir, even in folders that a look leaves out.
// It saves no more of them than a look would of an ignored folder.
func (s *Store) Watch(dir string, scope Scope) (State, error) {
	sc := s.newScan(dir, looking)
	sc.scope, sc.watching = scope, true
	return sc.look(s.cachePath(dir + "\x00" + scope.Key()))
}

func (sc *scan) look(cache string) (State, error) {
	s, root := sc.Store, sc.root
	dir, ok := files.OpenFolder(root)
	if !ok {
		return State{}, fmt.Errorf("%s is not a folder that can be read", root)
	}
	defer dir.Close()
	if s.Home != "" && !sc.watching && files.Inside(root, s.Home.User()) {
		return State{}, ErrTooWide
	}
	var old []seen
	if s.Home != "" {
		_, old = loadCache(cache)
	}
	markChanged(dir, old)
	top := sc.top(old)
	if sc.failed != nil {
		return State{}, fmt.Errorf("saving the state of %s: %w", root, sc.failed)
	}
	state := StateOf(top)
	state.Gaps = gapsOf(root, sc.folders)
	if sc.listed && s.Home != "" && !slices.EqualFunc(old, sc.folders, seen.isSame) {
		// Without either of these the state is still right: the next look does more work, and its ID is not found again.
		if !sc.watching && (len(old) == 0 || old[0].entry != sc.folders[0].entry) {
			_ = s.name(state)
		}
		_ = s.saveCache(cache, root, sc.folders)
	}
	if top.Unsaved == TooMany {
		return State{}, ErrTooWide
	}
	return state, nil
}

// Save returns the file, link or folder at path, and saves what deleting it would lose. It has more room and
// patience than a look, and takes in any repository that is inside. The result does not exist if nothing is there.
func (s *Store) Save(path string) (File, []Gap, error) {
	sc := s.newScan(path, naming)
	file := sc.named()
	return file, gapsOf(path, sc.folders), sc.failed
}

// Peek returns the file or link at path without saving it, or the folder there without what it holds.
func (s *Store) Peek(path string) File {
	if info := files.Lstat(path); info.Dir {
		return File{Entry{Mode: info.Mode, gitMode: git.ModeFolder}, path}
	}
	peek := Store{Limits: s.Limits, Patient: s.Patient}
	peek.Limits.Enabled = false
	return peek.newScan(path, naming).named()
}

// Weight is what would have to be saved before a path is deleted.
type Weight struct {
	Files int   // those that git could not give back; it stops counting at the limit
	Bytes int64 // of those files
	// TooBig says that not all of it can be saved, and Why says why. Saving may also be off, or the disk full.
	TooBig bool
	Why    Reason
}

// Weigh tells whether [Store.Save] could save all of path. It reads and writes no file's content.
// What can be rebuilt, and what git has, weighs nothing.
func (s *Store) Weigh(path string) Weight {
	sc := s.newScan(path, weighing)
	sc.named()
	weight := Weight{Files: sc.copies, Bytes: sc.bytes}
	for _, gap := range gapsOf(path, sc.folders) {
		if gap.Why > OtherTree {
			weight.TooBig, weight.Why = true, gap.Why
		}
	}
	return weight
}

// A purpose is what a scan is for.
type purpose uint8

const (
	looking  purpose = iota // the whole tree, before or after any call
	naming                  // one path that a call names
	weighing                // as naming, but only to count
)

// How long a scan goes on reading files. A launcher waits at least five seconds for a hook.
const (
	verifyingTime = 50 * time.Millisecond // files that git has, in case it converted them
	largeTime     = time.Second           // files above smallFile, in a look
	readingTime   = 3 * time.Second       // any file
	smallFile     = 256 << 10
)

// A scan is one walk down a folder.
type scan struct {
	*Store
	root    string
	purpose purpose
	began   time.Time
	clock   time.Time // what the time limits count from
	// watching says that the look is only at the files of scope.
	watching bool
	scope    Scope

	folders []seen // the result so far
	listed  bool   // some folder was not as the cache had it
	loose   int    // files so far that git does not track
	copies  int    // files so far that git could not give back
	bytes   int64  // of those that are saved
	failed  error  // the first list that could not be stored
}

func (s *Store) newScan(root string, why purpose) *scan {
	s.room = nil // the disk may have filled since the last one
	sc := &scan{Store: s, root: root, purpose: why, began: time.Now()}
	sc.clock = sc.began
	if s.batch != nil {
		sc.clock = s.batch.began
	}
	return sc
}

// A batch is the scans of the paths that one call names.
type batch struct {
	began time.Time
	repos map[string]*repository // by the top of the work tree
}

// Together has the scans that follow, until done is called, share one time limit and read each repository once.
// A call may name thousands of paths, and the launcher waits no longer for that.
func (s *Store) Together() (done func()) {
	s.batch = &batch{began: time.Now(), repos: map[string]*repository{}}
	return func() { s.batch = nil }
}

func (sc *scan) repository(found git.Repo) *repository {
	fresh := &repository{Repo: found, user: sc.Home.User()}
	if sc.batch == nil {
		return fresh
	}
	sc.batch.repos[found.Root] = cmp.Or(sc.batch.repos[found.Root], fresh)
	return sc.batch.repos[found.Root]
}

// top scans the folder at the root.
func (sc *scan) top(old []seen) File {
	sc.folders = make([]seen, 0, len(old)+8)
	// With other limits, or room on the disk again, every file has to be thought about anew.
	at := place{rules: files.Mix(uint64(sc.Limits.File), uint64(sc.Limits.Named), bit(sc.Limits.Enabled), bit(sc.HasRoom()))}
	if len(old) > 0 {
		sc.bytes = unpacked(old[0].entry).Size
	}
	// A repository that is deleted with the folder gives nothing back.
	from := sc.root
	if sc.purpose != looking {
		from = filepath.Dir(sc.root)
	}
	if found, ok := git.Find(from); ok && found.Root != sc.root {
		at.repo = sc.repository(found)
		at.name, _ = found.Rel(sc.root)
		at.ignored = at.repo.ignore().Match(at.name + "/")
	}
	return File{sc.folder(at, old), sc.root}
}

// named scans the one path at the root, whatever it is.
func (sc *scan) named() File {
	info := files.Lstat(sc.root)
	switch {
	case info.Dir:
		return sc.top(nil)
	case !isFile(info):
		return File{Path: sc.root}
	}
	e, _ := sc.file(place{}, "", info, Entry{})
	e.stamp = info.Stamp
	if e.Unsaved != 0 {
		sc.folders = []seen{{gaps: gapText(e.Unsaved, "")}}
	}
	return File{e, sc.root}
}

func (sc *scan) isPast(limit time.Duration) bool { return !sc.Patient && time.Since(sc.clock) > limit }

func bit(on bool) uint64 {
	if on {
		return 1
	}
	return 0
}

// Covering returns the look that has seen a path, unless it lies in a folder that was left out.
func Covering(looks []State, path string) (State, bool) {
	hides := func(gap Gap) bool { return gap.Path != path && files.Inside(gap.Path, path) }
	for _, look := range looks {
		if files.Inside(look.Top.Path, path) && !slices.ContainsFunc(look.Gaps, hides) {
			return look, true
		}
	}
	return State{}, false
}
