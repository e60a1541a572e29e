package wall

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"bailiff/internal/policy"
	"bailiff/internal/rule"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/tree"
	"bailiff/internal/tree/history"
	"bailiff/internal/tree/undo"
	"bailiff/record"
)

// clockTick allows for a disk's clock running behind ours.
const clockTick = 20 * time.Millisecond

// causes is what has been found out about things other than the agent that change files.
type causes struct {
	brought    history.Brought
	hasBrought bool
	ignores    policy.Ignores
}

// began is when the call itself began to run, which a permission prompt can put long after it was asked for.
func (a *afterCheck) began() time.Time {
	if a.Saved != nil && !a.Saved.Ran.IsZero() {
		return a.Saved.Ran
	}
	return a.CallLine.Time
}

// outsideCall reports whether the file at path changed before the call began to
// run. seen says that it was looked at when the call was asked for.
func (a *afterCheck) outsideCall(path string, seen bool) bool {
	info := files.Lstat(path)
	for !info.Exists() && path != filepath.Dir(path) { // a deletion shows on its folder
		path = filepath.Dir(path)
		info = files.Lstat(path)
	}
	asked, changed := a.CallLine.Time, info.Changed()
	countsSeconds := changed.Nanosecond() == 0
	if changed.Before(asked.Add(-clockTick)) && (!countsSeconds || asked.Sub(changed) > 2*time.Second) {
		return !seen // a file that came with a folder keeps its old time
	}
	return a.began().After(asked) && changed.Before(a.began()) && !info.Fresh(a.began())
}

// byGit reports whether a file is as git left it on bringing in existing commits.
func (a *afterCheck) byGit(now tree.File) bool {
	if !a.hasBrought {
		a.brought, a.hasBrought = a.Saved.Brought(), true
	}
	return a.brought[now.Path] && (now.InGit || !now.Exists())
}

// isAsGitLeftIt reports whether a file came from another commit, or merely lost edits that were never committed, as in a stash.
func (a *afterCheck) isAsGitLeftIt(path string) bool {
	if a.Saved == nil {
		return false
	}
	_, now, seen := a.Saved.At(a.Tree(), path)
	committed := slices.ContainsFunc(a.Saved.Repos, func(r history.Repo) bool { return r.Committed })
	return seen && (a.byGit(now) || now.InGit && !committed)
}

// isOutput reports whether a changed file is something that a build or a test run
// leaves, going by what git ignores. A rule that names ignored files still means them.
func (a *afterCheck) isOutput(r rule.Rule, f *rule.Fence, change tree.Change) bool {
	if !change.Before.Ignored && !change.After.Ignored || undo.IsPrecious(change.Path) && change.How() != tree.Created {
		return false
	}
	if r.Kind.Spec().Outside {
		return !strings.HasPrefix(filepath.Base(change.Path), ".env")
	}
	root, dir := policy.RootOf(a.book, change.Path), filepath.Dir(change.Path)
	for len(dir) > len(root) && a.ignores.Folder(root, dir) {
		dir = filepath.Dir(dir)
	}
	inIgnoredFolder := dir != filepath.Dir(change.Path)
	return f.Protects(filepath.Join(dir, "any file")) && (inIgnoredFolder || change.How() == tree.Created || filepath.Ext(change.Path) == ".log")
}

// names reports whether the command itself names a file for writing, or a folder of it below the top of the project.
// Of any other change nobody can know who made it: a person may save a file while the tests run.
func (a *afterCheck) names(path string) bool {
	if a.Saved != nil && slices.ContainsFunc(a.Saved.Named, func(named string) bool {
		return files.Inside(named, path) && !files.Inside(named, a.Project)
	}) {
		return true
	}
	isCheck := slices.ContainsFunc(a.Call.Runs, func(run entry.Run) bool { return slices.ContainsFunc(run.Acts, entry.Act.Check) })
	return !isCheck && strings.Contains(a.Event.Call.Command, a.Rel(path))
}

// doubt says why a change to path cannot be put down to this call; empty if it can.
func (a *afterCheck) doubt(path string) string {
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
