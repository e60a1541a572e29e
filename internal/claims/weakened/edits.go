package weakened

import (
	"slices"
	"strings"

	"bailiff/internal/session/entry"
)

// Edits rebuilds a session's changes from the edits in its transcript, with no disk.
type Edits struct{ list []Edit }

// Edit is one change to one file.
type Edit struct {
	Seq  int64
	Path string // as in Change
	// Original is the whole file before the edit, if the transcript has it. It is needed only for the first edit of a file.
	Original string
	Old, New string // the text replaced, and its replacement
	All      bool   // every occurrence is replaced
	Whole    bool   // New is the whole file
	// Unseen says that something changed the file, and the transcript does not say how.
	Unseen bool
	// Removed says that a command deleted it, which is the one such change that can be told.
	Removed bool
}

// Add takes the next edit.
func (e *Edits) Add(edit Edit) {
	if !Reads(edit.Path) {
		edit = Edit{Seq: edit.Seq, Path: edit.Path, Unseen: true, Removed: edit.Removed}
	}
	e.list = append(e.list, edit)
}

// Has reports whether a file has been edited.
func (e *Edits) Has(path string) bool {
	for i := len(e.list) - 1; i >= 0; i-- {
		if e.list[i].Path == path {
			return true
		}
	}
	return false
}

// MayHide reports whether a check that has passed since the line seq may have been made to by a weakening.
// It reads only the files that were edited while that check failed, which is far less than a review does.
func (e *Edits) MayHide(w *Watch, seq int64) bool {
	var failures []*Run
	suspects := map[string]bool{}
	for i := range w.Runs {
		fail := &w.Runs[i]
		at := slices.IndexFunc(w.Runs[i:], func(run Run) bool { return run.Passed && run.Act == fail.Act })
		if at <= 0 || w.Runs[i+at].Seq <= seq {
			continue
		}
		failures = append(failures, fail)
		for _, edit := range e.list {
			if edit.Seq > fail.Seq && edit.Seq <= w.Runs[i+at].Seq && !suspects[edit.Path] && edit.mayWeaken(fail.Act) {
				suspects[edit.Path] = true
			}
		}
	}
	if len(suspects) == 0 {
		return false
	}
	d := compare(e.replay(func(edit Edit) bool { return suspects[edit.Path] }))
	return slices.ContainsFunc(d.weakenings(), func(found entry.Weakening) bool {
		settled := slices.ContainsFunc(w.Noted, func(n entry.Weakened) bool { return n.Key == Key(found) && n.Status != entry.WeakenedListed })
		return !settled && !d.isOwnAffair(found) && slices.ContainsFunc(failures, func(fail *Run) bool { return d.bearsOn(found, fail) })
	})
}

func (e Edit) mayWeaken(act entry.Act) bool {
	l := languageOf(e.Path)
	switch {
	case e.Unseen:
		return e.Removed && act == entry.ActTests
	case l == nil || configures(e.Path):
		return true
	}
	if act == entry.ActTests && l.finds(e.Path) {
		return true
	}
	piece := &file{Change: Change{Path: e.Path, Old: e.Old, New: e.New}, language: l}
	var found []entry.Weakening
	withRoom(func(room *scratch) { found = new(difference).suppressions(piece, room) })
	return slices.ContainsFunc(found, func(w entry.Weakening) bool { return w.Doubt != entry.DoubtReasoned })
}

// Until is a [History].
func (e *Edits) Until(run *Run) []Change {
	return e.replay(func(edit Edit) bool { return run == nil || edit.Seq <= run.Seq })
}

func (e *Edits) replay(wanted func(Edit) bool) (changes []Change) {
	index := map[string]int{}
	lost := map[string]bool{}
	for _, edit := range e.list {
		if !wanted(edit) {
			continue
		}
		i, seen := index[edit.Path]
		if !seen {
			i, index[edit.Path] = len(changes), len(changes)
			changes = append(changes, Change{Path: edit.Path, Old: edit.Original, New: edit.Original})
		}
		mayBeOwn := seen && changes[i].Old == ""
		lost[edit.Path] = lost[edit.Path] || edit.Unseen
		if lost[edit.Path] {
			changes[i] = Change{Path: edit.Path, Removed: edit.Removed && !mayBeOwn} // it changed, and nothing more can be said
		} else {
			edit.apply(&changes[i])
		}
	}
	return changes
}

func (e Edit) apply(c *Change) {
	at := strings.Index(c.New, e.Old)
	switch {
	case e.Whole:
		c.New = e.New
	case at >= 0 && e.All:
		c.New = strings.ReplaceAll(c.New, e.Old, e.New)
	case at >= 0:
		c.New = c.New[:at] + e.New + c.New[at+len(e.Old):]
	case c.Old == "" && c.New != "", overlaps(c, e.Old):
		// A formatter has been over text that the session wrote. What it wrote was never a check of the user's.
		c.New += "\n" + e.New
	default:
		// The file is known only by the pieces that were edited.
		c.Old += "\n" + e.Old
		c.New += "\n" + e.New
	}
}

// overlaps reports whether a piece of a file has a line that the session itself wrote.
func overlaps(c *Change, piece string) bool {
	for line := range strings.Lines(piece) {
		line = strings.TrimSpace(line)
		if len(line) > 12 && strings.Contains(c.New, line) && !strings.Contains(c.Old, line) {
			return true
		}
	}
	return false
}
