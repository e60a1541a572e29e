package wall

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/policy"
	"bailiff/internal/policy/book"
	"bailiff/internal/rule"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/tree/watch"
	"bailiff/record"
)

const (
	scanTime    = 220 * time.Millisecond // for one look at the protected files
	readingTime = 25 * time.Millisecond  // of which this much may go on reading files for the first time
	// keptSnapshots outlive a turn, for the calls that go on in the background.
	keptSnapshots = 4
	snapshotsDir  = "watch"
	// withProse starts the name of a snapshot that has the files of the rules in prose too.
	withProse = "p"
)

// A scope is the files that the after-check looks at.
type scope struct {
	book   *book.Book
	ignore policy.Ignores
	name   string // the same for the same rules over the same work trees
	rules  []rule.Rule
	fences []*rule.Fence // one for each of rules
	others []string      // work trees inside these, which have a scope of their own
}

func watches(s *session.Step, r rule.Rule, prose bool) bool {
	return r.Kind.Writes() && !r.Shadow && (prose || r.Origin != rule.FromProse) && !Lifts(s.Session).FreesRule(r)
}

// scopeOf covers the project, and the work tree that the call starts in.
func scopeOf(s *session.Step, b *book.Book, prose bool) *scope {
	sc, roots := &scope{book: b}, slices.Compact([]string{b.Project, policy.RootOf(b, s.Event.Call.Dir)})
	var name []byte
	for _, r := range b.Rules {
		if watches(s, r, prose) {
			for _, root := range roots {
				sc.rules, sc.fences = append(sc.rules, r), append(sc.fences, policy.Fence(b, r, root))
				name = append(append(name, root...), r.Key()...)
			}
		}
	}
	sc.others = slices.DeleteFunc(slices.Clone(b.Worktrees), func(root string) bool { return slices.Contains(roots, root) })
	sc.name = record.Sum(name).String()[:8]
	if prose {
		sc.name = withProse + sc.name
	}
	return sc
}

func (sc *scope) Tops() (dirs []string) {
	for _, f := range sc.fences {
		dirs = append(dirs, f.Tops()...)
	}
	return dirs
}

// Enters stays out of build output, which can be far larger than the project, unless a rule is about it.
func (sc *scope) Enters(dir string) bool {
	if slices.Contains(sc.others, dir) {
		return false
	}
	root := policy.RootOf(sc.book, dir)
	for i, f := range sc.fences {
		if !f.Enters(dir) {
			continue
		}
		if !sc.ignore.Folder(root, dir) {
			return true
		}
		about := func(top string) bool {
			return files.Inside(dir, top) || files.Inside(top, dir) && sc.ignore.Folder(root, top)
		}
		if sc.rules[i].Kind != rule.OnlyWrite && (f.Names(dir) || slices.ContainsFunc(f.Tops(), about) || strings.Contains(sc.rules[i].String(), filepath.Base(dir))) {
			return true
		}
	}
	return false
}

func (sc *scope) Protects(file string) bool {
	return slices.ContainsFunc(sc.fences, func(f *rule.Fence) bool { return f.Protects(file) })
}

func snapshotPath(s *session.Step, name string) string {
	return s.Path(snapshotsDir + string(filepath.Separator) + filepath.Base(name))
}

// takeSnapshot notes the state of the protected files before a call. Calls between which nothing changed share one snapshot.
func takeSnapshot(s *session.Step, c policy.Facts) {
	prose := slices.ContainsFunc(c.Book.Rules, func(r rule.Rule) bool { return r.Origin == rule.FromProse && watches(s, r, true) }) && policy.OwnCode(c)
	sc := scopeOf(s, c.Book, prose)
	if len(sc.rules) == 0 {
		return
	}
	start := time.Now()
	latest, _ := files.LoadCache(snapshotPath(s, sc.name))
	before, loaded := watch.Load(snapshotPath(s, string(latest)))
	found := watch.Scan(sc, before, watch.Limits{Deadline: start.Add(scanTime), Reading: start.Add(readingTime)})
	s.Call.Watch = entry.WatchUnknown
	if found.Same && loaded {
		s.Call.Watch = string(latest)
		return
	}
	name := sc.name + "-" + strings.ToLower(rand.Text()[:8])
	if s.Home.Into(snapshotPath(s, name), found.Save) == nil {
		if found.Complete {
			s.Call.Watch = name
		}
		_ = files.SaveCache(snapshotPath(s, sc.name), []byte(name)) // without it the next scan starts afresh
		if loaded {
			dropSnapshots(s, 4*keptSnapshots)
		}
	}
}

// dropSnapshots removes all but the latest few.
func dropSnapshots(s *session.Step, keep int) {
	dir := s.Path(snapshotsDir)
	if !watch.Stat(dir).Dir {
		return
	}
	if keep == 0 {
		_ = os.RemoveAll(dir) // they are caches, which prune also removes
		return
	}
	d, err := files.Open(dir, os.O_RDONLY)
	if err != nil {
		return
	}
	defer d.Close()
	names, _ := d.Readdirnames(-1)
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.Contains(name, "-") })
	if len(names) <= keep {
		return
	}
	changed := map[string]time.Time{}
	for _, name := range names {
		changed[name] = watch.Stat(snapshotPath(s, name)).Changed()
	}
	slices.SortFunc(names, func(a, b string) int { return changed[b].Compare(changed[a]) })
	for _, name := range names[keep:] {
		_ = os.Remove(snapshotPath(s, name))
	}
}
