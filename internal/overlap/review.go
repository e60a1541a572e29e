package overlap

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/session/entry"
	"bailiff/internal/shell"
	"bailiff/record"
)

const (
	idleAfter = 2 * time.Hour    // a session that is silent for this long is not live
	recent    = 30 * time.Minute // a session that wrote to a branch within this is still on it
	refresh   = 5 * time.Minute  // a session's presence is marked again after this
	retry     = 10 * time.Minute // a command that is repeated within this is the same call again
	maxPeers  = 5                // whose tasks are told, and notices that one call gets beyond its holds
	maxFiles  = 200              // looked up for one call
)

// workTree is a work tree. It is zero outside git.
type workTree struct {
	root   string
	repo   string // the git folder that its worktrees share
	branch string
}

// peer is another session.
type peer struct {
	ref, task string
	live      bool
}

// world is all that a review knows beyond the call: the disk for the hook, and
// a model of it for a replay. What cannot be read is answered as no overlap.
type world interface {
	// marks returns the marks under a key, oldest first, and allMarks those under every key.
	marks(key string) []mark
	allMarks() []mark
	// peer reports false for a session that is unknown, or is this one under another name.
	peer(ref string) (peer, bool)
	// told is when this session was last given the notice with this key.
	told(key string) time.Time
	resolve(dir string) string
	treeOf(dir string) workTree
	sameProject(a, b workTree) bool
	ignored(t workTree, name string) bool
	// uncommitted reports whether a file has changes, and when it was last committed.
	uncommitted(t workTree, name string) (changed bool, committed time.Time, err error)
	// carried returns the absolute paths of the changes that an act would carry or destroy.
	carried(act shell.GitAct) []string
	// running reports whether a process of a job, started before until, is alive.
	running(job mark, until time.Time) bool
}

// meeting is one overlap.
type meeting struct {
	topic string
	peer  peer
	keys  []string
	what  string // a sentence for the operator
	next  string // what the agent should do
	risk  bool   // work can be lost, or done twice
}

// holds reports whether the meeting stops the call.
func (f meeting) holds(strict bool) bool { return f.risk || strict && f.topic != entry.TopicTasks }

// review works out what one call has in common with other sessions. It changes nothing.
type review struct {
	world
	self, call, command string
	now                 time.Time
	effects             *shell.Effects
	keyed               func(string) string // hashes what must not be guessed from a key

	found []meeting
	left  []mark // to be added to the index if the call goes ahead
}

func noticeKey(parts ...string) string {
	return record.Sum([]byte(strings.Join(parts, "\x00"))).String()[:12]
}

// said reports whether the notice was given before, or is about to be.
func (r *review) said(key string) bool {
	return !r.told(key).IsZero() || slices.ContainsFunc(r.found, func(f meeting) bool { return slices.Contains(f.keys, key) })
}

// live returns the session that left a mark, if it is another one and live.
func (r *review) live(m mark) (peer, bool) {
	if m.session == r.self {
		return peer{}, false
	}
	p, ok := r.peer(m.session)
	return p, ok && p.live
}

func (r *review) leave(m mark) {
	m.session, m.time = r.self, r.now
	r.left = append(r.left, m)
}

func (r *review) together(a, b workTree) bool {
	return a.repo != "" && b.repo != "" && (a.repo == b.repo || r.sameProject(a, b))
}

// work is the notice of work.
func (r *review) work() {
	var entered []workTree
	files := 0
	for _, w := range r.effects.Writes {
		byGit := slices.ContainsFunc(r.effects.Git, func(act shell.GitAct) bool { return act.Command == w.Command })
		if byGit || w.Kind == shell.Create || w.Kind == shell.Attributes || !shell.Known(w.Real) || w.Real == "" || w.Some && !w.Delete {
			continue // a formatter that is given a folder loses nothing
		}
		if strings.Contains(filepath.ToSlash(w.Real), "/.git/") {
			continue
		}
		files++
		if files > maxFiles {
			break
		}
		t := r.treeOf(filepath.Dir(w.Real))
		if w.Tree || w.Some {
			r.writeUnder(w)
		}
		if !w.Some {
			r.write(t, w.Real)
		}
		if t.root != "" && !slices.Contains(entered, t) {
			entered = append(entered, t)
		}
	}
	for _, act := range r.effects.Git {
		switch act.Kind {
		case shell.GitCommit, shell.GitStash, shell.GitReset, shell.GitClean, shell.GitCheckout:
			r.carry(act, string(act.Kind))
		case shell.GitBranch:
			if t := r.treeOf(r.resolve(act.Dir)); t.root != "" && act.Branch != "" {
				t.branch = act.Branch
				entered = append(entered, t)
			}
		default:
		}
	}
	for _, p := range r.effects.Publishes {
		r.publish(p)
	}
	for _, t := range entered {
		r.enter(t)
	}
}

// featureBranch reports whether a branch stands for a task. A trunk or a detached HEAD is only a place.
func featureBranch(name string) bool {
	return !slices.Contains([]string{"", "main", "master", "trunk", "develop", "development", "dev"}, name)
}

// enter marks that the session works in t, and looks at who else is in the project.
func (r *review) enter(t workTree) {
	present := r.marks(presenceKey)
	first, marked := true, false
	for _, m := range present {
		if m.session == r.self && m.tree.repo == t.repo {
			first, marked = false, marked || m.tree == t && r.now.Sub(m.time) < refresh
		}
	}
	if !marked {
		r.leave(mark{key: presenceKey, tree: t})
	}
	if key := noticeKey(entry.TopicTasks, t.repo); first && !r.said(key) {
		r.tasks(t, key)
	}
	for _, m := range slices.Backward(present) {
		if m.tree.branch != t.branch || !featureBranch(t.branch) || m.session == r.self || r.now.Sub(m.time) > recent {
			continue
		}
		if key := branchKey(m.session, t); !r.said(key) && r.together(t, m.tree) {
			if p, ok := r.live(m); ok {
				r.found = append(r.found, sameBranch(p, t, key))
			}
		}
	}
}

func branchKey(session string, t workTree) string {
	return noticeKey(entry.TopicBranch, session, t.branch)
}

// tasks says what the project's other sessions were asked, whether or not they have written yet.
func (r *review) tasks(t workTree, key string) {
	var others []peer
	for _, m := range slices.Backward(slices.Concat(r.marks(askedKey), r.marks(presenceKey))) {
		if len(others) == maxPeers || slices.ContainsFunc(others, func(p peer) bool { return p.ref == m.session }) {
			continue
		}
		if p, ok := r.live(m); ok && p.task != "" && r.together(t, m.tree) {
			others = append(others, p)
		}
	}
	if len(others) > 0 {
		r.found = append(r.found, otherTasks(others, key))
	}
}

// publish looks at an act that sends a branch, or the work tree as it stands, to others.
func (r *review) publish(p shell.Publish) {
	dir := r.effects.Commands[p.Command].Dir
	if p.Act == shell.Deploy || p.Act == shell.Package {
		r.carry(shell.GitAct{Dir: dir, Tracked: []string{dir}, Untracked: []string{dir}}, string(p.Act))
	}
	for _, m := range slices.Backward(r.marks(presenceKey)) {
		if m.session == r.self || r.now.Sub(m.time) > recent || m.tree.branch == "" {
			continue
		}
		t, key := r.treeOf(r.resolve(dir)), noticeKey(entry.TopicPublish, m.session, m.tree.branch)
		sent := m.tree.branch == t.branch
		if p.Act == shell.Push {
			sent = slices.Contains(p.Branches, m.tree.branch) && !deletes(r.effects.Commands[p.Command], m.tree.branch)
		}
		if !sent || r.said(key) || !r.together(t, m.tree) {
			continue
		}
		if other, ok := r.live(m); ok {
			r.found = append(r.found, stillWriting(other, p.Act, m.tree.branch, key))
		}
	}
}

func deletes(push shell.Command, branch string) bool {
	return slices.ContainsFunc(push.Args, func(arg string) bool { return arg == "--delete" || arg == "-d" || arg == ":"+branch })
}
