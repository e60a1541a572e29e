package undo

import (
	"maps"
	"path/filepath"
	"slices"

	"bailiff/internal/sys/files"
	"bailiff/internal/tree"
	"bailiff/internal/tree/history"
)

// Plan is what an undo would do, and after [Plan.Apply] what it did.
type Plan struct {
	ID      string        `json:"id,omitempty"` // of the undo itself, once it has been applied
	Project string        `json:"project"`
	Calls   []CallSummary `json:"calls"` // those that changed something, oldest first
	Steps   []Step        `json:"files"`
	Refs    []RefStep     `json:"refs"`
	Staged  []string      `json:"staged"` // the names of the files whose staged content goes back into git's index
	Left    []Left        `json:"left"`
	// Stays says what the calls did that no undo can reverse.
	Stays []string `json:"cannot_reverse"`

	store   *tree.Store
	request Request
	calls   []*history.Call
	staged  []stagedStep
}

// What a step does.
const (
	BringBack = "bring back" // a file that was deleted
	Restore   = "restore"    // one that was overwritten
	Remove    = "remove"     // one that was created
)

// Step is a change to one path.
type Step struct {
	Action   string `json:"action"`
	Name     string `json:"name"` // from the top of the project, or absolute
	Path     string `json:"path"`
	IsFolder bool   `json:"folder,omitempty"`

	Now    tree.File `json:"-"`
	Target tree.File `json:"-"`
}

// Left is something that the undo leaves as it is, although a call changed it.
type Left struct {
	Name string `json:"name"`
	Why  string `json:"why"`
	// Forceable says that --force would put it back all the same.
	Forceable bool `json:"forceable,omitempty"`
	harmless  bool // nothing is lost by it
	failed    bool // it was tried
}

// Why a path is left.
const (
	changedSince   = "it was changed afterwards"
	changedBetween = "it was changed between two calls, and goes back only that far"
	changedLater   = "the call's end was not seen, so this may be a later change"
	changedByOther = "something else changed it while the call ran"
)

// IsEmpty reports whether there is nothing to do.
func (p *Plan) IsEmpty() bool { return len(p.Steps)+len(p.Refs)+len(p.Staged) == 0 }

// IsComplete reports whether all that the calls removed or overwrote is put back, but for what can be rebuilt or was not theirs.
func (p *Plan) IsComplete() bool {
	return !slices.ContainsFunc(p.Left, func(l Left) bool { return !l.harmless })
}

// matters reports whether a person who asks for the latest call could mean this plan's.
func (p *Plan) matters() bool {
	return len(p.Refs)+len(p.Staged) > 0 || !p.IsComplete() || slices.ContainsFunc(p.Steps, func(s Step) bool {
		return len(p.request.Paths) > 0 || !s.IsFolder && !IsLitter(tree.Change{Path: s.Path, Before: s.Target, After: s.Now})
	})
}

func newPlan(t *history.Timeline, calls []*history.Call, r Request) (*Plan, error) {
	p := &Plan{
		Project: calls[0].Project, store: t.Store, request: r, calls: calls,
		Calls: []CallSummary{}, Steps: []Step{}, Refs: []RefStep{}, Staged: []string{}, Left: []Left{}, Stays: []string{},
	}
	changes, together := make([][]history.Owned, len(calls)), history.Among(calls)
	for i, c := range calls {
		var err error
		if changes[i], err = t.Changes(c, together); err != nil {
			return nil, err
		}
		if summary := summarize(c, changes[i]); !summary.isIdle() {
			p.Calls = append(p.Calls, summary)
		}
	}
	var movedBack map[*history.Call]bool
	if len(r.Paths) == 0 && !r.Exactly {
		movedBack = p.planGit()
	}
	byPath := map[string][]history.Owned{}
	for i, c := range calls {
		for _, o := range changes[i] {
			if o.Whose == history.Gits && !movedBack[c] && len(r.Paths) == 0 {
				continue
			}
			byPath[o.Path] = append(byPath[o.Path], o)
		}
		p.noteWhatStays(c, movedBack[c])
	}
	p.planFiles(byPath)
	return p, nil
}

func (p *Plan) noteWhatStays(c *history.Call, movedBack bool) {
	stays := slices.Clone(c.Outward)
	for _, r := range c.Repos {
		if r.Committed && len(p.Refs) == 0 {
			stays = append(stays, "a commit, which stays: what is put back shows as uncommitted changes")
		}
		if len(r.Moves) > 0 && !movedBack && !c.IsUndo() && len(p.request.Paths) == 0 {
			stays = append(stays, "git's move to the commit "+r.Moves[len(r.Moves)-1].To[:7]+", with the files that it brought")
		}
	}
	for _, text := range stays {
		if !slices.Contains(p.Stays, text) {
			p.Stays = append(p.Stays, text)
		}
	}
}

// A filePlanner works out the step for each path, a folder before what is in it.
type filePlanner struct {
	*Plan
	byPath map[string][]history.Owned // oldest first
	real   map[string]bool            // for each folder asked about, whether it is reached through no link
	steps  map[string]Step
	stuck  map[string]bool // the databases of which some file is left
}

func (p *Plan) planFiles(byPath map[string][]history.Owned) {
	f := filePlanner{Plan: p, byPath: byPath, real: map[string]bool{}, steps: map[string]Step{}, stuck: map[string]bool{}}
	paths := slices.Sorted(maps.Keys(byPath))
	for _, path := range paths {
		if f.isWanted(path) {
			f.plan(path)
		}
	}
	for _, path := range paths {
		step, ok := f.steps[path]
		if ok && f.stuck[databaseOf(path)] {
			p.leave(step.Name, "it belongs with another file of its database, which is left", true)
		} else if ok {
			p.Steps = append(p.Steps, step)
		}
	}
}

// isWanted takes in what belongs with a wanted path: the folders above it that have to come back, and the rest of its database.
func (f *filePlanner) isWanted(path string) bool {
	if f.request.wants(path) || f.request.wants(databaseOf(path)) {
		return true
	}
	isAbove := slices.ContainsFunc(f.request.Paths, func(wanted string) bool { return files.Inside(path, wanted) })
	return isAbove && f.byPath[path][0].Before.IsDir()
}

func (f *filePlanner) plan(path string) {
	changes, name := f.byPath[path], history.NameIn(f.Project, path)
	now := tree.File{Path: path}
	if f.isReal(filepath.Dir(path)) {
		now = f.store.Peek(path)
	}
	target, why := walkBack(now, changes, f.request.Force)
	keepsCreated := !changes[0].Before.Exists() && !f.removes(path)
	if why != "" && !keepsCreated {
		harmless := why == changedByOther || IsLitter(changes[0].Change)
		f.Left = append(f.Left, Left{Name: name, Why: why, Forceable: true, harmless: harmless})
		f.stuck[databaseOf(path)] = why != changedBetween
	}
	switch {
	case target.Same(now.Entry), keepsCreated:
	case target.Unsaved != 0:
		f.Left = append(f.Left, Left{Name: name, Why: "it was not saved: " + target.Unsaved.String(), harmless: target.Unsaved == tree.Rebuildable})
		f.stuck[databaseOf(path)] = true
	case now.IsDir() && !target.Exists() && changes[len(changes)-1].After.Unsaved != 0: // what is in it is not known
	case target.Exists() && !f.isReachable(filepath.Dir(path)):
		f.leave(name, "a file or a link stands where its folder was", false)
	default:
		f.steps[path] = Step{Action: actionFor(now, target), Name: name, Path: path, IsFolder: isFolderStep(now, target), Now: now, Target: target}
	}
}

func isFolderStep(now, target tree.File) bool {
	return (now.IsDir() || !now.Exists()) && (target.IsDir() || !target.Exists())
}

func (p *Plan) leave(name, why string, forceable bool) {
	p.Left = append(p.Left, Left{Name: name, Why: why, Forceable: forceable})
}

func actionFor(now, target tree.File) string {
	switch {
	case !target.Exists():
		return Remove
	case !now.Exists():
		return BringBack
	}
	return Restore
}

// walkBack returns what a file was before its changes, which are given oldest first.
// It stops at anyone else's change, and then says why.
func walkBack(now tree.File, changes []history.Owned, force bool) (target tree.File, why string) {
	if force {
		return changes[0].Before, ""
	}
	target = now
	for _, c := range slices.Backward(changes) {
		// Replacing what git has, or nothing, is safe whoever made the change.
		losesNothing := c.Before.Exists() && (!c.After.Exists() || c.After.InGit || c.After.IsDir())
		switch {
		case target.Same(c.Before.Entry), target.IsDir() && c.Before.IsDir() && !c.After.IsDir(): // it has been put back already
			why = ""
		case !target.Same(c.After.Entry) && target.Same(now.Entry):
			why = changedSince // unless an earlier change left it like this
		case !target.Same(c.After.Entry):
			return target, changedBetween
		case c.Whose == history.Others:
			return target, changedByOther
		case c.Whose == history.Unsure && !losesNothing:
			return target, changedLater
		default:
			target, why = c.Before, ""
		}
	}
	return target, why
}

// removes reports whether a path that the calls created is to go. The undo of
// one call leaves it, unless it is in the way of something that comes back.
func (f *filePlanner) removes(path string) bool {
	if f.request.Span != OneCall || f.request.Exactly || f.calls[0].IsUndo() {
		return true
	}
	if database := databaseOf(path); database != path && len(f.byPath[database]) > 0 {
		return f.byPath[database][0].Before.Exists()
	}
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		if step, ok := f.steps[dir]; ok && step.Target.Exists() && !step.Target.IsDir() {
			return true
		}
	}
	return false
}

// isReal reports whether dir is a folder with no link on the way to it. A link could lead anywhere.
func (f *filePlanner) isReal(dir string) bool {
	real, ok := f.real[dir]
	if !ok {
		real = dir == filepath.Dir(dir) || f.isReal(filepath.Dir(dir)) && files.Lstat(dir).Dir
		f.real[dir] = real
	}
	return real
}

// isReachable reports whether dir will be a real folder, or can be made, once the steps so far are done.
func (f *filePlanner) isReachable(dir string) bool {
	if step, ok := f.steps[dir]; ok {
		return step.Target.IsDir() || !step.Target.Exists()
	}
	if f.isReal(dir) {
		return true
	}
	parent := filepath.Dir(dir)
	return f.isReachable(parent) && (!f.isReal(parent) || !files.Lstat(dir).Exists())
}
