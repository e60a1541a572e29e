package overlap

import (
	"bytes"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/proc"
	"bailiff/internal/tree"
	"bailiff/record"
)

// disk is the world as the hook finds it. It reads nothing until asked, and nothing twice.
type disk struct {
	index
	self *session.Session
	step *session.Step // nil outside the hook, where nothing asks about files
	now  time.Time

	trees     map[string]workTree // by folder
	pending   map[string]pending  // by the top of the work tree
	roots     map[string]string   // root commits, by repository
	peers     map[string]*peer    // nil for one that is not another session
	notices   map[string]time.Time
	processes []proc.Process
}

// remember returns what find gives for key, asking it only once.
func remember[V any](known *map[string]V, key string, find func() V) V {
	v, ok := (*known)[key]
	if !ok {
		v = find()
		if *known == nil {
			*known = map[string]V{}
		}
		(*known)[key] = v
	}
	return v
}

func (d *disk) peer(ref string) (peer, bool) {
	p := remember(&d.peers, ref, func() *peer {
		s, err := open(d.home, ref)
		if err != nil || continues(d.self, s) {
			return nil
		} else if !isLive(s, d.now) {
			return &peer{ref: ref}
		} else if helps(d.self, s) || helps(s, d.self) {
			return nil
		}
		return &peer{ref: ref, task: taskOf(s), live: true}
	})
	if p == nil {
		return peer{}, false
	}
	return *p, true
}

func (d *disk) told(key string) time.Time {
	if d.notices == nil {
		d.notices = map[string]time.Time{}
		for _, line := range d.self.Kept(entry.KindNotice) {
			for _, key := range gjson.GetBytes(line.Body, "keys").Array() {
				d.notices[key.Str] = line.Time
			}
		}
	}
	return d.notices[key]
}

func (d *disk) resolve(dir string) string {
	if dir == d.self.Project || dir == "" {
		return dir
	} else if real, err := filepath.EvalSymlinks(dir); err == nil {
		return real
	}
	return dir
}

func (d *disk) treeOf(dir string) workTree {
	return remember(&d.trees, dir, func() workTree {
		if repo, ok := git.Find(dir); ok {
			return workTree{repo.Root, repo.Common, repo.Branch()}
		}
		return workTree{}
	})
}

func (d *disk) sameProject(a, b workTree) bool {
	root := d.rootCommit(a)
	return root != "" && root == d.rootCommit(b)
}

// rootCommit starts git at most once a day for a repository, or sooner if it had no answer.
func (d *disk) rootCommit(t workTree) string {
	return remember(&d.roots, t.repo, func() string {
		for _, m := range slices.Backward(d.marks(rootPrefix + t.repo)) {
			if m.text != "" || d.now.Sub(m.time) < retry {
				return m.text
			}
		}
		root, _ := git.Repo{Root: t.root}.RootCommit()
		_ = d.add(mark{key: rootPrefix + t.repo, time: d.now, text: root}) // it is only asked again
		return root
	})
}

func (d *disk) ignored(t workTree, name string) bool {
	return d.step.Tree().Ignores(t.root, filepath.Join(t.root, name))
}

// pending is how a work tree differs from its latest commit.
type pending struct {
	changes []tree.Change
	err     error
}

func (d *disk) uncommitted(t workTree, name string) (changed bool, committed time.Time, err error) {
	found := remember(&d.pending, t.root, func() (p pending) {
		var now tree.State
		now, p.err = d.step.Look(t.root)
		if p.err == nil {
			p.changes, p.err = d.step.Tree().Uncommitted(now)
		}
		return p
	})
	repo, path := git.Repo{Root: t.root}, filepath.Join(t.root, name)
	i := slices.IndexFunc(found.changes, func(c tree.Change) bool { return files.Inside(path, c.Path) })
	if i < 0 || found.changes[i].How() == tree.Created {
		return i >= 0, committed, found.err
	}
	// Marks are kept no longer than this, which spares a walk through all of history.
	out, _ := repo.Run("log", "-1", "--since=2.days", "--no-show-signature", "--format=%at", "--", ":(literal)"+path)
	if seconds, err := strconv.ParseInt(strings.TrimSpace(out), 10, 64); err == nil && seconds <= d.now.Unix() {
		committed = time.Unix(seconds, 0)
	}
	return true, committed, nil
}

func (d *disk) carried(act shell.GitAct) []string {
	if filepath.IsAbs(act.Dir) {
		found, _ := act.Files()
		return found
	}
	return nil
}

// running believes the chain only when it says that a job is over. That it goes on takes a process.
func (d *disk) running(job mark, until time.Time) bool {
	s, err := open(d.home, job.session)
	if err != nil {
		return false
	}
	tail, _, _ := s.Tail(chainTail)
	latest := func(kind string) int {
		return bytes.LastIndex(tail, []byte(`"kind":"`+kind+`","body":{"id":"`+job.call+`"`))
	}
	// Gemini gives a repeated call the same id, so a result counts only after the latest call.
	if call, result := latest(entry.KindCall), latest(entry.KindResult); result > call && !job.flag {
		if _, body, _ := bytes.Cut(tail[result:], []byte(`"body":`)); gjson.GetBytes(body, "status").Str != entry.StatusRunning {
			return false
		}
	} else if soon := job.time.Add(time.Minute); call < 0 && soon.Before(until) {
		until = soon // the call was long ago, so only a process from then can be its own
	}
	if d.processes == nil {
		d.processes, _ = proc.List()
	}
	const slack = time.Second // the system keeps start times coarsely
	return slices.ContainsFunc(d.processes, func(p proc.Process) bool {
		return p.Since.After(job.time.Add(-slack)) && p.Since.Before(until) && isProcessOf(p, p.Dir, job)
	})
}

// earlierWrites reads again from the chain the marks that were dropped when the session ended.
func (d *disk) earlierWrites() (marks []mark) {
	tail, _, _ := d.self.Tail(chainTail)
	seen := map[mark]bool{}
	for _, raw := range slices.Backward(bytes.Split(tail, []byte("\n"))) {
		line, err := record.Parse(raw)
		if err != nil || line.Kind != entry.KindCall || d.now.Sub(line.Time) > keepWork || gjson.GetBytes(line.Body, "held").Bool() {
			continue
		}
		for _, written := range gjson.GetBytes(line.Body, "writes").Array() {
			file := d.self.Abs(written.Str)
			t := d.treeOf(filepath.Dir(file))
			for _, m := range []mark{{key: filePrefix + nameIn(t, file), tree: t}, {key: presenceKey, tree: t}} {
				if !seen[m] && len(seen) < maxFiles && shell.Known(file) {
					seen[m] = true
					m.session, m.time = d.self.ID.String(), line.Time
					marks = append(marks, m)
				}
			}
		}
	}
	return marks
}
