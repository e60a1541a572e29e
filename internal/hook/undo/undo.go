// Package undo saves what a call puts at stake before it runs, and notes afterwards what it changed.
// It also takes the requests for an undo that reach the hook, and tells sessions of one.
package undo

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/finding"
	"bailiff/internal/launcher"
	"bailiff/internal/session"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/plain"
	"bailiff/internal/tree"
	"bailiff/internal/tree/history"
	"bailiff/internal/tree/undo"
)

// Check is asked about every event, before the wall. It never finds anything.
func Check(s *session.Step) ([]finding.Finding, error) {
	switch s.Event.Kind {
	case launcher.Before:
		s.OnceDecided(func(refused bool) {
			if !refused && !s.OnlyRequests() {
				tellOfFailure(s, save(s))
			}
		})
	case launcher.After:
		if s.Call.Saved != "" {
			tellOfFailure(s, finish(s))
		}
	case launcher.Prompt:
		if s.Event.Helper.ID == "" && !answerPrompt(s) { // what a helper is told comes from the agent
			_ = s.Journal().NewTurn() // without the mark, two turns are undone as one, which the plan shows
		}
	default:
	}
	return nil, nil
}

// A saver gathers what there is before one call.
type saver struct {
	*session.Step
	call   *history.Call
	states []tree.State // one for each of the call's looks
	gaps   []tree.Gap   // of what the call names
}

// save records the files before a call. One that only reads costs nothing.
func save(s *session.Step) error {
	at := stakesOf(s)
	if at.isEmpty() {
		return nil
	}
	v := saver{Step: s, call: &history.Call{Key: s.Call.ID, Project: s.Project, Title: titleOf(s), Began: s.Now, Outward: at.outward}}
	var err error
	for _, dir := range at.dirs {
		err = errors.Join(err, v.look(dir, at.isOpaque))
	}
	v.call.Looks = len(v.call.Before)
	if s.Protected != nil {
		v.watch(len(at.dirs) > 0)
	}
	err = errors.Join(err, v.saveEach(v.unseen(at)))
	for _, w := range at.writes[:min(len(at.writes), maxNamed)] {
		v.call.Named = append(v.call.Named, w.Real)
	}
	for _, repo := range at.repos {
		if sighted, ok := history.Sight(s.Tree(), repo.root, repo.care); ok {
			v.call.Repos = append(v.call.Repos, sighted)
		}
	}
	if beginErr := s.Journal().Begin(v.call); beginErr != nil {
		return beginErr
	}
	s.Call.Saved = v.call.ID
	v.tellOfGaps()
	return err
}

func (v *saver) saveEach(paths []string) (err error) {
	if len(paths) > 1 {
		defer v.Tree().Together()()
	}
	for _, path := range paths {
		file, gaps, saveErr := v.Tree().Save(path)
		v.call.Before, v.gaps, err = append(v.call.Before, file), append(v.gaps, gaps...), cmp.Or(err, saveErr)
	}
	// A look catches up the next time. What a call names may be gone by then.
	if late := slices.IndexFunc(v.gaps, func(gap tree.Gap) bool { return gap.Why == tree.NoTime }); late >= 0 && !isScratch(v.Step, v.gaps[late].Path) {
		v.Notify("Bailiff had no time to save all that this call names, so `bailiff undo` may not bring back " +
			v.show(v.gaps[late].Path) + " and what follows it.")
	}
	return err
}

func titleOf(s *session.Step) string {
	if s.Call.Note != "" {
		return s.Call.Note
	}
	return plain.Line(s.Call.Tool+" "+strings.Join(s.Call.Writes, ", "), session.NoteLimit)
}

// look adds the state of the tree that a folder is in or, if that is too wide, of the folder alone.
func (v *saver) look(dir string, isOpaque bool) error {
	root := tree.RootOf(dir, v.Project)
	if !files.Stat(root).Dir {
		return nil
	}
	state, err := v.Look(root)
	if errors.Is(err, tree.ErrTooWide) && dir != root && files.Stat(dir).Dir {
		root = dir
		state, err = v.Look(root)
	}
	switch {
	case errors.Is(err, tree.ErrTooWide):
		if isOpaque && v.Tree().Limits.Enabled && v.Tree().FirstTime(root) {
			v.Notify("Bailiff cannot save all of " + v.show(root) + ", which has too many files. There, undo covers only the files that a call names.")
		}
	case err != nil:
		return err
	case !slices.ContainsFunc(v.states, func(had tree.State) bool { return had.Top.Path == root }):
		v.states, v.call.Before = append(v.states, state), append(v.call.Before, state.Top)
	}
	return nil
}

// watch adds the protected files that the looks have not seen. Without a look, what the call names is all that it can change.
func (v *saver) watch(isLookNeeded bool) {
	protected := v.Protected()
	if protected == nil {
		return
	}
	v.Call.Watch = protected.Key()
	if !isLookNeeded {
		return
	}
	for _, dir := range protected.Beyond(v.states) {
		state, err := v.Tree().Watch(dir, protected)
		if err != nil {
			state.Top = v.Tree().Peek(dir)
		}
		if err != nil && state.Top.IsDir() {
			state.Top.Unsaved = tree.TooMany // the after-check says so
		}
		v.call.Before = append(v.call.Before, state.Top)
		v.call.Watches++
	}
}

// unseen returns the paths that the call is known to write, and of which the looks have not saved all.
func (v *saver) unseen(at stakes) (paths []string) {
	added := map[string]bool{}
	add := func(named string) {
		for _, path := range append([]string{named}, undo.Companions(named)...) {
			if len(paths) < maxUnseen && !added[path] && !files.Inside(string(v.Home), path) {
				paths, added[path] = append(paths, path), true
			}
		}
	}
	for _, w := range at.writes {
		if len(paths) == maxUnseen {
			break
		}
		state, seen := tree.Covering(v.states, w.Real)
		switch {
		case w.Possible:
		case seen && (w.Some || w.Real != state.Top.Path || !w.Delete):
			for _, path := range atRisk(state, w.Real) {
				if w.Covers(path) {
					add(path)
				}
			}
		default:
			add(topMissing(w.Real))
		}
	}
	for _, act := range at.discards {
		if _, seen := tree.Covering(v.states, realDir(v.Step, act.Dir)); !seen {
			discarded, _ := act.Files() // if git cannot list them, it cannot discard them
			for _, path := range discarded {
				add(filepath.Join(realDir(v.Step, filepath.Dir(path)), filepath.Base(path)))
			}
		}
	}
	return paths
}

// topMissing returns the first of the folders that writing path would make, or path if its folder is there.
func topMissing(path string) string {
	for dir := filepath.Dir(path); dir != path && !files.Lstat(dir).Exists(); dir = filepath.Dir(dir) {
		path = dir
	}
	return path
}

// atRisk returns what a look left out under top, and is worth a greater effort when a call is known to reach it.
func atRisk(state tree.State, top string) (paths []string) {
	for _, gap := range state.Gaps {
		path := gap.Path
		if gap.Why == tree.Repository && path != top {
			path = filepath.Dir(path) // its files are only as safe as it is
		}
		if gap.Why != tree.Rebuildable && path != state.Top.Path && files.Inside(top, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

const (
	// hookDelay allows for the time between a call's end and our hook's start.
	hookDelay = 400 * time.Millisecond
	// longInBackground is when a call has gone on beside other work for so long that what changed meanwhile may be anyone's.
	longInBackground = 10 * time.Minute
)

// finish records the files after a call, and leaves the record on the step for the after-check.
func finish(s *session.Step) error {
	call := s.Journal().Find(s.Call.ID)
	if call == nil {
		return nil
	}
	var scope tree.Scope
	if call.Watches > 0 && s.Protected != nil {
		if protected := s.Protected(); protected != nil && protected.Key() == s.Call.Watch {
			scope = protected
		}
	}
	var err error
	if call.After, err = call.Sighted(s.Tree(), s.Look, scope); err != nil {
		return err
	}
	for i := range call.Repos {
		call.Repos[i].Finish()
	}
	took := s.Event.Result.Duration
	if ran := s.Now.Add(-took - hookDelay); took > 0 && ran.After(call.Began) {
		call.Ran = ran
	}
	if took > 0 || s.Now.Sub(call.Began) < longInBackground {
		call.Ended = s.Now
	}
	s.Saved = call
	if s.Event.Result.Status == launcher.Running {
		return nil // it has not ended, and an undo takes the next look for its end
	}
	if err := s.Journal().End(call); err != nil {
		return fmt.Errorf("noting what the call changed: %w", err)
	}
	if s.Tree().IsOvergrown() {
		_ = s.Home.Wake() // the end of the turn does so too
	}
	return tellOfDiscards(s, call)
}
