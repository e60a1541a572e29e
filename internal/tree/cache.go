package tree

import (
	"cmp"
	"encoding/binary"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/pack"
)

const cacheFormat = "look 1"

// filesPerThread is the number of files for which it pays to start another thread.
const filesPerThread = 500

// A seen is what the latest look learned of one folder, kept so that the next can tell by
// stamps alone that nothing in it changed. A look's folders are listed each before its subfolders.
type seen struct {
	path   string // from the top of the tree, with slashes
	below  int    // how many of the folders that follow lie under it
	stamp  uint64 // zero if it has to be listed again
	names  string // of its files and links, sorted, each ended by a zero byte
	stamps string // eight bytes for each name, which are zero if the file has to be read again
	entry  string // its packed Entry
	gaps   string // for the folder itself or any file that is not saved: the Reason, the name and a zero byte
	loose  int    // how many of its files git does not track

	rules   uint64 // stands for the ignore rules, attributes and limits from above
	ignored bool   // git ignores it
	own     uint64 // the same, with those of the folder itself
	tracked uint64 // stands for what git's index says of the files under it; zero if it has none
	// For the top of a repository: the files that git's settings are in, their stamp, and what they say.
	gitFiles string
	gitStamp uint64
	settings uint64

	changed bool // the disk no longer agrees, here or in a folder below. It is not stored
}

func (s *Store) cachePath(root string) string {
	if s.Home == "" {
		return ""
	}
	return s.Path(looksDir, hashOf([]byte(root)).String())
}

// loadCache returns the folders of the latest look at the tree whose cache is at path.
func loadCache(path string) (root string, folders []seen) {
	data, ok := files.LoadCache(path)
	if !ok && files.Stat(path).Exists() {
		// Another hook may be writing it, and waiting costs far less than starting again.
		if unlock, err := files.Lock(path+lockSuffix, time.Second); err == nil {
			data, _ = files.LoadCache(path)
			unlock()
		}
	}
	r := pack.NewReader(data)
	if r.String() != cacheFormat {
		return "", nil
	}
	root = r.String()
	folders = make([]seen, r.Count())
	for i := range folders {
		folders[i] = seen{
			path: r.String(), names: r.String(), stamps: r.String(), entry: r.String(), gaps: r.String(), gitFiles: r.String(),
			below: int(r.Number()), loose: int(r.Number()),
			stamp: r.Number(), rules: r.Number(), own: r.Number(), tracked: r.Number(), gitStamp: r.Number(), settings: r.Number(),
			ignored: r.Bool(),
		}
	}
	return root, folders
}

const lockSuffix = ".lock"

func (s *Store) saveCache(path, root string, folders []seen) error {
	size := 64 + len(root)
	for i := range folders {
		f := &folders[i]
		size += len(f.path) + len(f.names) + len(f.stamps) + len(f.entry) + len(f.gaps) + len(f.gitFiles) + 64
	}
	w := make(pack.Writer, 0, size)
	w.String(cacheFormat, root)
	w.Number(uint64(len(folders)))
	for i := range folders {
		f := &folders[i]
		w.String(f.path, f.names, f.stamps, f.entry, f.gaps, f.gitFiles)
		for _, n := range [...]uint64{uint64(f.below), uint64(f.loose), f.stamp, f.rules, f.own, f.tracked, f.gitStamp, f.settings} {
			w.Number(n)
		}
		w.Bool(f.ignored)
	}
	return s.Home.Into(path, func(path string) error {
		unlock, err := files.Lock(path+lockSuffix, time.Second)
		if err != nil {
			return err
		}
		defer unlock()
		return files.SaveCache(path, w)
	})
}

// stampsByName returns the stamps of the folder's files.
func (f *seen) stampsByName() map[string]uint64 {
	found := make(map[string]uint64, len(f.stamps)/8)
	for names, stamps := f.names, f.stamps; len(stamps) >= 8; stamps = stamps[8:] {
		var name string
		name, names, _ = strings.Cut(names, "\x00")
		found[name] = firstStamp(stamps)
	}
	return found
}

func firstStamp(stamps string) uint64 { return binary.LittleEndian.Uint64([]byte(stamps[:8])) }

// stillHolds reports whether the folder and its files have the stamps that they had. It is where a look spends its time.
func (f *seen) stillHolds(root files.Folder) bool {
	if f.stamp == unwatched {
		return true
	}
	dir, ok := root.Open(cmp.Or(f.path, "."))
	if !ok {
		return false
	}
	defer dir.Close()
	if dir.Stat().Stamp != f.stamp || f.gitFiles != "" && stampOf(f.gitFiles) != f.gitStamp {
		return false
	}
	stamps := f.stamps
	return dir.Stamps(f.names, func(stamp uint64) bool {
		if len(stamps) < 8 || stamp == 0 || stamp != firstStamp(stamps) {
			return false
		}
		stamps = stamps[8:]
		return true
	})
}

// unwatched is the stamp of a folder that stays left out whatever happens in it. No real stamp is so small.
const unwatched = 1

// stampOf mixes the stamps of files whose paths are each ended by a zero byte.
func stampOf(paths string) (stamp uint64) {
	for path := range strings.SplitSeq(strings.TrimSuffix(paths, "\x00"), "\x00") {
		stamp = files.Mix(stamp, files.Stat(path).Stamp)
	}
	return stamp
}

// markChanged compares every folder with the disk, on several threads if there are many.
func markChanged(root files.Folder, folders []seen) {
	const batch = 4
	var next atomic.Int64
	work := func() {
		for end := int(next.Add(batch)); end-batch < len(folders); end = int(next.Add(batch)) {
			for i := end - batch; i < min(end, len(folders)); i++ {
				folders[i].changed = !folders[i].stillHolds(root)
			}
		}
	}
	count := len(folders)
	for i := range folders {
		count += len(folders[i].stamps) / 8
	}
	var workers sync.WaitGroup
	for range min(count/filesPerThread, runtime.GOMAXPROCS(0)-1, 7) {
		workers.Go(work)
	}
	work()
	workers.Wait()

	nextChanged := len(folders)
	for i := len(folders) - 1; i >= 0; i-- {
		if folders[i].changed {
			nextChanged = i
		}
		folders[i].changed = nextChanged <= i+folders[i].below
	}
}

// isSame reports whether two folders would be stored alike.
func (f seen) isSame(other seen) bool {
	f.changed = other.changed
	return f == other
}

// subfolders splits the folders of one subtree into those of each subfolder of its top, by name.
func subfolders(subtree []seen) map[string][]seen {
	if len(subtree) < 2 {
		return nil
	}
	found := map[string][]seen{}
	for rest := subtree[1:]; len(rest) > 0; {
		size := min(rest[0].below+1, len(rest))
		found[rest[0].path[strings.LastIndexByte(rest[0].path, '/')+1:]] = rest[:size]
		rest = rest[size:]
	}
	return found
}

func gapsOf(root string, folders []seen) (gaps []Gap) {
	for i := range folders {
		for rest := folders[i].gaps; rest != ""; {
			var gap string
			gap, rest, _ = strings.Cut(rest, "\x00")
			gaps = append(gaps, Gap{join(root, slashJoin(folders[i].path, gap[1:])), Reason(gap[0])})
		}
	}
	return gaps
}

func gapText(why Reason, name string) string { return string(rune(why)) + name + "\x00" }
