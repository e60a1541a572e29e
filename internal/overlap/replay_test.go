package overlap

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/transcripts"
	"bailiff/internal/session"
	"bailiff/internal/shell"
	"bailiff/internal/testkit"
)

// BenchmarkReplay feeds transcripts to the review in the order of their times,
// logs each hold, and reports the share of sessions held. BAILIFF_TEST_TRANSCRIPTS
// names a folder with a folder for each project.
func BenchmarkReplay(b *testing.B) {
	dir := os.Getenv("BAILIFF_TEST_TRANSCRIPTS")
	if dir == "" {
		b.Skip("BAILIFF_TEST_TRANSCRIPTS names no folder of transcripts")
	}
	projects, err := os.ReadDir(dir)
	testkit.Must(b, err)
	var machines [][]*pastSession
	for _, project := range projects {
		machines = append(machines, loadPast(b, filepath.Join(dir, project.Name()))...)
	}
	// A transcript does not say when its launcher was closed, so both extremes are replayed.
	for name, linger := range map[string]time.Duration{"closed-after-last-event": 0, "never-closed": idleAfter} {
		b.Run(name, func(b *testing.B) {
			var sessions, calls, holds, heldSessions, toldSessions float64
			for _, machine := range machines {
				for _, s := range replay(b, machine, linger) {
					sessions, calls, holds = sessions+1, calls+float64(s.calls), holds+float64(s.holds)
					heldSessions, toldSessions = heldSessions+float64(min(1, s.holds)), toldSessions+float64(min(1, len(s.told)))
				}
			}
			for unit, n := range map[string]float64{"sessions": sessions, "calls": calls, "holds": holds, "held": heldSessions, "%held": 100 * heldSessions / sessions, "told": toldSessions, "ns/op": 0} {
				b.ReportMetric(n, unit)
			}
		})
	}
}

type pastEvent struct {
	time    time.Time
	call    string
	command string
	effects *shell.Effects // nil unless it asks for a call
	jobs    []job
	ends    bool // the call is over
	failed  bool
}

type pastSession struct {
	ref, task, dir string
	events         []pastEvent
}

// loadPast reads the longest transcript of each session, and groups the sessions by their user's home folder.
func loadPast(b *testing.B, dir string) [][]*pastSession {
	paths, err := transcripts.Find(dir)
	testkit.Must(b, err)
	longest, sizes := map[string]*launcher.Transcript{}, map[string]int64{}
	for _, path := range paths {
		info, statErr := os.Stat(path)
		if t, err := transcripts.Open(path); err == nil && statErr == nil && t.Helper.ID == "" {
			if ref := string(t.Launcher) + ":" + cmp.Or(t.Session, path); info.Size() > sizes[ref] {
				longest[ref], sizes[ref] = t, info.Size()
			}
		}
	}
	byUser, seen := map[string][]*pastSession{}, map[string]bool{}
	for _, ref := range slices.SortedFunc(maps.Keys(longest), func(a, b string) int {
		return cmp.Or(longest[a].Started.Compare(longest[b].Started), cmp.Compare(sizes[a], sizes[b]), cmp.Compare(a, b))
	}) {
		s := &pastSession{ref: ref}
		for e := range longest[ref].Events() {
			s.dir = cmp.Or(s.dir, e.Cwd)
			past := pastEvent{time: e.Time, call: e.Call.ID}
			switch {
			case e.Inherited || e.Time.IsZero() || e.Kind == launcher.Before && seen[e.Call.ID+e.Time.String()]:
				continue // a fork's copy of what its parent did
			case e.Kind == launcher.Prompt:
				s.task = cmp.Or(s.task, e.Prompt[:min(len(e.Prompt), 80)])
			case e.Kind == launcher.Before:
				seen[e.Call.ID+e.Time.String()] = true
				past.command, past.effects = e.Call.Command, session.Effects(&e.Call, shell.Options{FS: shell.NoDisk{}, Home: userOf(s.dir)})
				past.jobs = jobsIn(&e.Call, past.effects)
			case e.Kind == launcher.After:
				past.ends, past.failed = e.Result.Status != launcher.Running, e.Result.Exit != 0 && e.Call.Class == launcher.Write
			}
			s.events = append(s.events, past)
		}
		if len(s.events) > 0 {
			byUser[userOf(s.dir)] = append(byUser[userOf(s.dir)], s)
		}
	}
	return slices.Collect(maps.Values(byUser))
}

var (
	userFolder = regexp.MustCompile(`^(/(Users|home)/[^/]+|/root)`)
	worktree   = regexp.MustCompile(`^.*[./]worktrees/[^/]+`)
)

func userOf(dir string) string { return userFolder.FindString(dir) }

// model is a machine as far as its transcripts show it. A file has uncommitted
// changes from a write until a git command that a session runs takes them.
type model struct {
	index         map[string][]mark
	roots         []string
	branches      map[string]string
	dirty, staged map[string]bool
	open          map[string]*shell.Effects // by call
	states        map[string]*pastState
	self          *pastState
	now           time.Time
	linger        time.Duration
}

type pastState struct {
	*pastSession
	active, last time.Time
	told         map[string]time.Time
	calls, holds int
}

func replay(b *testing.B, sessions []*pastSession, linger time.Duration) map[string]*pastState {
	m := &model{
		index: map[string][]mark{}, branches: map[string]string{}, dirty: map[string]bool{}, staged: map[string]bool{},
		open: map[string]*shell.Effects{}, states: map[string]*pastState{}, linger: linger,
	}
	type step struct {
		*pastState
		pastEvent
	}
	var steps []step
	for _, s := range sessions {
		m.states[s.ref] = &pastState{pastSession: s, last: s.events[len(s.events)-1].time, told: map[string]time.Time{}}
		m.roots = append(m.roots, s.dir)
		for _, e := range s.events {
			steps = append(steps, step{m.states[s.ref], e})
		}
	}
	slices.Sort(m.roots)
	slices.SortStableFunc(steps, func(a, b step) int { return a.time.Compare(b.time) })
	for _, s := range steps {
		m.self, m.now, s.active = s.pastState, s.time, s.time
		if s.effects == nil {
			if effects := m.open[s.call]; effects != nil && s.ends {
				delete(m.open, s.call)
				if !s.failed {
					m.apply(effects)
				}
			}
			continue
		}
		r := review{world: m, self: s.ref, call: s.call, command: s.command, now: s.time, effects: s.effects, keyed: strings.Clone}
		for _, j := range s.jobs {
			r.job(j)
		}
		r.work()
		held := 0
		for _, f := range r.found {
			for _, key := range f.keys {
				s.told[key] = s.time
			}
			if f.holds(false) {
				held = 1
				other := m.states[f.peer.ref]
				b.Logf("%s %s: %s\n\tit was last active %s before, and went on for %s; command: %.160q", s.time.Format(time.DateTime), s.ref, f.what,
					s.time.Sub(other.active).Round(time.Second), max(0, other.last.Sub(s.time)).Round(time.Second), s.command)
			}
		}
		s.calls, s.holds, m.open[s.call] = s.calls+1, s.holds+held, s.effects
		for _, left := range r.left { // the call did go ahead
			m.index[left.key] = append(m.index[left.key], left)
		}
	}
	return m.states
}

func (m *model) apply(effects *shell.Effects) {
	for _, w := range effects.Writes {
		if !w.FromGit && !w.Some && w.Kind != shell.Create {
			m.dirty[w.Real] = true
		}
	}
	for _, c := range effects.Commands {
		if c.Program != "git" || len(c.Args) == 0 || !slices.Contains([]string{"add", "rm", "mv"}, c.Args[0]) {
			continue
		}
		for _, arg := range c.Args[1:] {
			if arg == "-A" || arg == "-u" || arg == "--all" {
				arg = m.treeOf(c.Dir).root
			} else if !filepath.IsAbs(arg) {
				arg = filepath.Join(c.Dir, arg)
			}
			for _, file := range m.carried(shell.GitAct{Dir: c.Dir, Tracked: []string{arg}}) {
				m.staged[file] = true
			}
		}
	}
	for _, act := range effects.Git {
		if act.Kind == shell.GitSwitch || act.Kind == shell.GitBranch {
			m.branches[m.treeOf(act.Dir).root] = act.Branch
		}
		for _, file := range m.carried(act) {
			if act.Kind != shell.GitStash { // which is nearly always popped again
				delete(m.dirty, file)
				delete(m.staged, file)
			}
		}
	}
}

func (m *model) marks(key string) []mark      { return slices.Clone(m.index[key]) }
func (m *model) allMarks() []mark             { return slices.Concat(slices.Collect(maps.Values(m.index))...) }
func (m *model) told(key string) time.Time    { return m.self.told[key] }
func (*model) resolve(dir string) string      { return dir }
func (*model) sameProject(_, _ workTree) bool { return true }
func (*model) ignored(workTree, string) bool  { return false }

func (m *model) peer(ref string) (peer, bool) {
	s := m.states[ref]
	return peer{ref, s.task, m.now.Sub(s.active) < idleAfter && !m.now.After(s.last.Add(m.linger))}, true
}

// treeOf takes the outermost folder that a session started in for the top of a work tree.
func (m *model) treeOf(dir string) workTree {
	root := worktree.FindString(dir)
	for _, start := range m.roots {
		if root == "" && start != userOf(start) && strings.HasPrefix(dir+"/", start+"/") {
			root = start
		}
	}
	if root == "" {
		return workTree{}
	}
	return workTree{root, "project", m.branches[root]}
}

func (m *model) uncommitted(t workTree, name string) (bool, time.Time, error) {
	return m.dirty[filepath.Join(t.root, name)], time.Time{}, nil
}

// carried takes every file for tracked or untracked, whichever the act reaches.
func (m *model) carried(act shell.GitAct) (files []string) {
	for file := range m.dirty {
		if (act.Reaches(file, true) || act.Reaches(file, false) || act.Staged && m.staged[file]) && m.treeOf(filepath.Dir(file)).root == m.treeOf(act.Dir).root {
			files = append(files, file)
		}
	}
	return files
}

// running takes a job for alive until its call ends, and a detached one as long as its session.
func (m *model) running(job mark, _ time.Time) bool {
	p, _ := m.peer(job.session)
	return p.live && (job.flag || m.open[job.call] != nil)
}
