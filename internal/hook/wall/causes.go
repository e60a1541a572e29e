package wall

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"bailiff/internal/policy"
	"bailiff/internal/rule"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/tree/watch"
	"bailiff/record"
)

const (
	// hookDelay allows for the time between a call's end and our hook's start.
	hookDelay = 400 * time.Millisecond
	// clockTick allows for a disk's clock running behind ours.
	clockTick = 20 * time.Millisecond
)

// causes is what has been found out about things other than the agent that change files.
type causes struct{ trees map[string]*worktree }

type worktree struct {
	git.Repo
	index   git.Index
	ignore  *git.Ignore
	brought map[string]bool // the files that differ between the commits that git moved across during the call
}

func (a *aftermath) treeOf(path string) (t *worktree, name string, ok bool) {
	root := policy.RootOf(a.book, path)
	t = a.trees[root]
	if t == nil {
		t = new(worktree)
		if t.Repo, ok = git.Find(root); ok {
			t.index, _ = t.Index() // without one, nothing is git's
			t.ignore, t.brought = t.Ignore(), brought(t.Repo, a.CallLine.Time)
		}
		if a.trees == nil {
			a.trees = map[string]*worktree{}
		}
		a.trees[root] = t
	}
	if t.Root == "" {
		return t, "", false
	}
	name, ok = t.Rel(path)
	return t, name, ok
}

// began is when the call itself began to run, which a permission prompt can put long after it was asked for.
func (a *aftermath) began() time.Time {
	if began := a.Now.Add(-a.Event.Result.Duration - hookDelay); a.Event.Result.Duration > 0 && began.After(a.CallLine.Time) {
		return began
	}
	return a.CallLine.Time
}

// outsideCall reports whether the file at path changed before the call began to
// run. seen says that it was looked at when the call was asked for.
func (a *aftermath) outsideCall(path string, seen bool) bool {
	info := watch.Stat(path)
	for info.Stamp == 0 && path != filepath.Dir(path) { // a deletion shows on its folder
		path = filepath.Dir(path)
		info = watch.Stat(path)
	}
	if info.Changed().Before(a.CallLine.Time.Add(-clockTick)) && (info.Changed().Nanosecond() != 0 || a.CallLine.Time.Sub(info.Changed()) > 2*time.Second) {
		return !seen // a file that came with a folder keeps its old time
	}
	return a.began().After(a.CallLine.Time) && info.Changed().Before(a.began()) && !info.Fresh(a.began())
}

// byGit reports whether the file is as git left it on bringing in existing commits.
func (a *aftermath) byGit(path string) bool {
	t, name, ok := a.treeOf(path)
	if !ok || !t.brought[name] {
		return false
	}
	if e, tracked := t.index.Find(name); tracked {
		return !t.Modified(e)
	}
	return watch.Stat(path).Stamp == 0
}

// restoredByGit reports whether a file merely lost edits that were never committed, as in a stash.
func (a *aftermath) restoredByGit(path string) bool {
	t, name, ok := a.treeOf(path)
	e, tracked := t.index.Find(name)
	if !ok || !tracked || t.Modified(e) {
		return false
	}
	moved, _ := reflog(t.Repo, a.CallLine.Time)
	return len(moved) == 0 || !slices.ContainsFunc(moved, func(m move) bool { return m.commit })
}

// A move is one entry of HEAD's log.
type move struct {
	from, to string
	commit   bool // it made a commit of what was in the work tree
}

// reflog returns how HEAD has moved since a time.
func reflog(repo git.Repo, since time.Time) (moves []move, err error) {
	log, err := files.Open(filepath.Join(repo.Dir, "logs", "HEAD"), os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	if info, err := log.Stat(); err != nil || info.ModTime().Before(since.Add(-clockTick)) {
		return nil, err
	} else if _, err := log.Seek(max(0, info.Size()-1<<18), io.SeekStart); err != nil {
		return nil, err
	}
	tail, err := io.ReadAll(log)
	for line := range strings.Lines(string(tail)) {
		head, message, _ := strings.Cut(line, "\t")
		if f := strings.Fields(head); len(f) >= 4 && len(f[0]) == len(f[1]) && len(f[0]) >= 40 && strings.Trim(f[0]+f[1], "0123456789abcdef") == "" {
			if at, _ := strconv.ParseInt(f[len(f)-2], 10, 64); at >= since.Unix()-1 {
				moves = append(moves, move{f[0], f[1], strings.HasPrefix(message, "commit") && !strings.HasPrefix(message, "commit (merge)")})
			}
		}
	}
	return moves, err
}

// brought returns the files that a pull, rebase, merge or switch has changed since a time.
func brought(repo git.Repo, since time.Time) map[string]bool {
	moves, _ := reflog(repo, since) // with no log, nothing is known to be git's
	var spans []move
	for _, m := range moves {
		if last := len(spans) - 1; !m.commit && last >= 0 && spans[last].to == m.from && len(spans) >= 4 {
			spans[last].to = m.to // a long rebase is taken as one move
		} else if !m.commit && m.from != m.to {
			spans = append(spans, m)
		}
	}
	names := map[string]bool{}
	for _, span := range spans[:min(len(spans), 8)] {
		out, _ := repo.Run("diff-tree", "-r", "--name-only", "--no-renames", "-z", span.from, span.to)
		for name := range strings.SplitSeq(out, "\x00") {
			names[name] = true
		}
	}
	return names
}

// isOutput reports whether a changed file is something that a build or a test run
// leaves, going by what git ignores. A rule that names ignored files still means them.
func (a *aftermath) isOutput(r rule.Rule, f *rule.Fence, change watch.Change) bool {
	t, name, ok := a.treeOf(change.Path)
	if !ok || t.index.Has(name) || !t.ignore.Match(name) {
		return false
	}
	if r.Kind == rule.OnlyWrite {
		return !strings.HasPrefix(filepath.Base(name), ".env")
	}
	dir := filepath.Dir(change.Path)
	for ; len(dir) > len(t.Root); dir = filepath.Dir(dir) {
		if rel, _ := t.Rel(dir); !t.ignore.Match(rel + "/") {
			break
		}
	}
	inIgnoredFolder := dir != filepath.Dir(change.Path)
	return f.Protects(filepath.Join(dir, "any file")) && (inIgnoredFolder || change.How == watch.Created || filepath.Ext(name) == ".log")
}

// doubt says why a change to path cannot be put down to this call; empty if it can.
func (a *aftermath) doubt(path string) string {
	if prompt, err := os.Stat(a.Path(promptedFile)); err == nil && a.Event.Result.Duration == 0 && prompt.ModTime().After(a.CallLine.Time) {
		return "the call waited at a permission prompt for an unknown time"
	}
	if tail, _, _ := a.Tail(256 << 10); bytes.Contains(tail, []byte(`"kind":"`+entry.KindResult+`","body":{"id":"`+a.Call.ID+`"`)) {
		return "the call ran in the background"
	}
	live, _ := a.Home.Live().All() // a list that cannot be read names nobody
	for _, id := range live {
		if id == a.ID {
			continue
		}
		if other, err := session.Open(a.Home, id); err == nil && hadCallOpen(other, a.began(), a.Now, path) {
			return "another session had a call open in the same folder"
		}
	}
	return ""
}

// hadCallOpen reports whether a session was running, between two times, a call that could have written path, or any file.
func hadCallOpen(s *session.Session, from, to time.Time, path string) bool {
	tail, _, _ := s.Tail(256 << 10) // a chain that cannot be read shows no call
	open := map[string]bool{}       // by id: whether it goes on in the background
	for raw := range bytes.Lines(tail) {
		line, err := record.Parse(raw[:len(raw)-1])
		if err != nil || line.Time.After(to) {
			continue
		}
		if len(open) > 0 && line.Time.After(from) {
			return true
		}
		switch id := gjson.GetBytes(line.Body, "id").Str; line.Kind {
		case entry.KindCall:
			if call, err := entry.Decode[entry.Call](line); err == nil && !call.Held && mayWrite(s, call, path) {
				open[id] = false
			}
		case entry.KindResult:
			if _, was := open[id]; was && gjson.GetBytes(line.Body, "status").Str == entry.StatusRunning {
				open[id] = true
			} else {
				delete(open, id)
			}
		case entry.KindStop, entry.KindEnd:
			for id, background := range open {
				if !background || line.Kind == entry.KindEnd {
					delete(open, id)
				}
			}
		}
	}
	return len(open) > 0
}

func mayWrite(s *session.Session, call entry.Call, path string) bool {
	if path == "" {
		return (call.Opaque || len(call.Writes) > 0) && len(call.Excused) == 0
	}
	// Git's own moves are neither opaque nor writes, so any command in the tree counts.
	here := files.Inside(s.Project, path) || call.Dir != "" && files.Inside(s.Abs(call.Dir), path)
	return here || slices.ContainsFunc(call.Writes, func(w string) bool { return files.Inside(s.Abs(w), path) })
}
