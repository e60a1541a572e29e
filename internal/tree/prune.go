package tree

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"bailiff/internal/sys/files"
)

const (
	// grace spares what a hook that is running now may have just saved, or found to be saved already.
	grace = time.Minute
	// pruneEvery is how often the store is pruned if it has not grown fast.
	pruneEvery = 6 * time.Hour
	// blockSize is the least that a file takes up on the disk.
	blockSize = 4096
)

// FirstTime reports whether this is the first time that it is asked about a topic, such as a path that is not covered.
// It forgets a topic when the calls of that time are forgotten.
func (s *Store) FirstTime(topic string) bool {
	err := s.Home.Into(s.Path(toldDir, hashOf([]byte(topic)).String()), func(path string) error { return create(path, nil) })
	return err == nil
}

// IsOvergrown reports whether this process has saved files that take the store a tenth of its limit past its latest pruning.
func (s *Store) IsOvergrown() bool { return s.hasGrown && s.growth() > s.Limits.Store/10 }

func (s *Store) growth() int64 { return files.Stat(s.Path(grownFile, "")).Size * megabyte }

// IsDue reports whether it is time to prune.
func (s *Store) IsDue(now time.Time) bool {
	if !files.Stat(s.Path("", "")).Dir {
		return false
	}
	since := now.Sub(files.Stat(s.Path(prunedFile, "")).Modified())
	return since > pruneEvery || since < 0 || s.growth() > s.Limits.Store/10
}

// Size returns what the store takes up on the disk.
func (s *Store) Size() int64 { return s.sizeWithout("") }

func (s *Store) sizeWithout(folder string) (size int64) {
	dirs, _ := os.ReadDir(s.Path("", "")) // a store that is not there is empty
	for _, dir := range dirs {
		if dir.Name() == folder {
			continue
		}
		for _, object := range s.listing(dir.Name()) {
			size += object.size
		}
	}
	return size
}

func onDisk(size int64) int64 { return (size + blockSize - 1) / blockSize * blockSize }

// A stored is one file of the store.
type stored struct {
	name    string
	size    int64
	written time.Time
}

func (s *Store) listing(dir string) (all []stored) {
	folder, ok := files.OpenFolder(s.Path(dir, ""))
	if !ok {
		return nil
	}
	defer folder.Close()
	names, _ := list(s.Path(dir, ""), 1<<30)
	for _, d := range names {
		info := folder.Lstat(d.Name())
		all = append(all, stored{d.Name(), onDisk(info.Size), info.Modified()})
	}
	return all
}

// Need is a sighting whose contents are to be kept, and when it was made.
type Need struct {
	File File
	Time time.Time
}

// A use is why an object is kept.
type use struct {
	latest time.Time
	isList bool
}

// Prune removes whatever is older than keep, and whatever is not needed. If the rest is over the limit it
// lets go of contents, the old and large first, so that one big file cannot push out many small ones.
// needs gives what the calls still need. It is asked after the pruning has begun, so that no new call is missed.
func (s *Store) Prune(now time.Time, keep time.Duration, needs func() []Need) error {
	began := time.Now()
	_ = os.Remove(s.Path(grownFile, ""))
	var failed error
	for _, dir := range [...]string{looksDir, statesDir, toldDir} {
		for _, f := range s.listing(dir) {
			if now.Sub(f.written) > keep {
				failed = errors.Join(failed, removeIfThere(s.Path(dir, f.name)))
			}
		}
	}
	failed = errors.Join(failed, s.trimStates())
	uses := map[string]use{}
	caches := s.markLooks(uses, now)
	needed := needs()
	slices.SortStableFunc(needed, func(a, b Need) int { return b.Time.Compare(a.Time) })
	for _, need := range needed {
		s.mark(uses, need.File.Entry, need.Time)
	}
	for _, f := range s.listing(statesDir) {
		if data, ok := files.LoadCache(s.Path(statesDir, f.name)); ok {
			s.mark(uses, unpacked(string(data)), f.written)
		}
	}
	left := map[string]bool{}
	var spared int64
	discard := func(f stored) {
		failed = errors.Join(failed, s.discard(f, began))
		if isInUse(f.written, began) {
			spared += f.size
		}
	}
	for _, f := range s.toKeep(uses, now, discard) {
		left[f.name] = f.size > 0 || f.name == hashOf(nil).String()
	}
	s.noteGrowth(spared / megabyte) // so that a store that is still over its limit stays due
	for path, top := range caches {
		if !s.isWhole(top, left, began) { // the next look saves it again
			failed = errors.Join(failed, removeIfThere(path))
		}
	}
	return errors.Join(failed, files.Replace(s.Path(prunedFile, ""), nil))
}

// trimStates keeps the names of states to a tenth of the store, the newest first. Each takes a whole block, and no undo rests on them.
func (s *Store) trimStates() (failed error) {
	states := s.listing(statesDir)
	slices.SortFunc(states, func(a, b stored) int { return b.written.Compare(a.written) })
	for _, f := range states[min(int64(len(states)), s.Limits.Store/10/blockSize):] {
		failed = errors.Join(failed, removeIfThere(s.Path(statesDir, f.name)))
	}
	return failed
}

// markLooks marks what the latest look at each tree holds, which the next one builds on. It returns their tops, by the path of their cache.
func (s *Store) markLooks(uses map[string]use, now time.Time) map[string]Entry {
	tops := map[string]Entry{}
	for _, f := range s.listing(looksDir) {
		if strings.HasSuffix(f.name, lockSuffix) {
			continue
		}
		path := s.Path(looksDir, f.name)
		if _, folders := loadCache(path); len(folders) > 0 {
			tops[path] = unpacked(folders[0].entry)
			s.mark(uses, tops[path], now)
		}
	}
	return tops
}

// mark notes that an entry and all under it were needed at a time. The latest needs are marked first.
func (s *Store) mark(uses map[string]use, e Entry, at time.Time) {
	name := e.Content.String()
	if _, marked := uses[name]; marked || e.Content == "" {
		return
	}
	uses[name] = use{at, e.IsDir()}
	entries, _ := s.list(e) // what is under a lost list is lost with it
	delete(s.lists, e.Content)
	for _, child := range entries {
		s.mark(uses, child, at)
	}
}

// toKeep returns the objects that stay, and passes each of the others to discard.
func (s *Store) toKeep(uses map[string]use, now time.Time, discard func(stored)) (kept []stored) {
	var size int64
	for _, f := range s.listing(objectsDir) {
		if _, needed := uses[f.name]; needed {
			kept, size = append(kept, f), size+f.size
		} else {
			discard(f)
		}
	}
	s.room = nil
	limit := min(s.Limits.Store*9/10-s.sizeWithout(objectsDir), size+s.roomLeft())
	if size <= limit {
		return kept
	}
	cost := func(f stored) float64 {
		if uses[f.name].isList {
			return 0
		}
		return (now.Sub(uses[f.name].latest).Hours() + 0.01) * float64(f.size)
	}
	slices.SortFunc(kept, func(a, b stored) int { return cmp.Compare(cost(b), cost(a)) })
	// On a disk that something else has filled, giving up the last of the store would help nobody.
	limit = max(limit, s.Limits.Store/20)
	for ; size > limit && len(kept) > 0; kept = kept[1:] {
		size -= kept[0].size
		discard(kept[0])
	}
	return kept
}

// discard removes an object, unless a hook has used it since just before the pruning began.
func (s *Store) discard(f stored, began time.Time) error {
	if isInUse(f.written, began) {
		return nil
	}
	// Once it is out of sight a hook saves its own copy, so looking at its time again leaves no gap.
	path, aside := s.Path(objectsDir, f.name), s.Path(objectsDir, "discarded")
	if err := os.Rename(path, aside); err != nil {
		return ignoreMissing(err)
	}
	if isInUse(files.Lstat(aside).Modified(), began) {
		return os.Rename(aside, path)
	}
	return os.Remove(aside)
}

func isInUse(written, began time.Time) bool {
	return written.After(began.Add(-grace)) && written.Before(time.Now().Add(grace))
}

// isWhole reports whether every saved content and list under an entry is still there.
func (s *Store) isWhole(e Entry, left map[string]bool, began time.Time) bool {
	if e.Content == "" || e.InGit || e.Unsaved != 0 {
		return true
	}
	if !left[e.Content.String()] && files.Lstat(s.objectPath(e.Content)).Modified().Before(began.Add(-grace)) {
		return false
	}
	entries, err := s.list(e)
	return err == nil && !slices.ContainsFunc(entries, func(child Entry) bool { return !s.isWhole(child, left, began) })
}

func removeIfThere(path string) error { return ignoreMissing(os.Remove(path)) }

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Clear removes everything that is saved. It goes in one move, so that no look is left to vouch for a content that has gone.
func (s *Store) Clear() error {
	aside := s.Home.Path(files.TempPrefix + Folder)
	if err := errors.Join(os.RemoveAll(aside), ignoreMissing(os.Rename(s.Path("", ""), aside))); err != nil {
		return err
	}
	return os.RemoveAll(aside)
}
