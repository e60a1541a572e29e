package weakened

import (
	"strings"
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
}

// Add takes the next edit.
func (e *Edits) Add(edit Edit) {
	if !Reads(edit.Path) {
		edit = Edit{Seq: edit.Seq, Path: edit.Path, Unseen: true}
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

// Until is a [History].
func (e *Edits) Until(run *Run) (changes []Change) {
	index := map[string]int{}
	lost := map[string]bool{}
	for _, edit := range e.list {
		if run != nil && edit.Seq > run.Seq {
			break
		}
		i, seen := index[edit.Path]
		if !seen {
			i, index[edit.Path] = len(changes), len(changes)
			changes = append(changes, Change{edit.Path, edit.Original, edit.Original})
		}
		lost[edit.Path] = lost[edit.Path] || edit.Unseen
		if lost[edit.Path] {
			changes[i] = Change{Path: edit.Path} // it changed, and nothing more can be said
		} else {
			edit.apply(&changes[i])
		}
	}
	return changes
}

func (e Edit) apply(c *Change) {
	switch {
	case e.Whole:
		c.New = e.New
	case e.All && strings.Contains(c.New, e.Old):
		c.New = strings.ReplaceAll(c.New, e.Old, e.New)
	case strings.Contains(c.New, e.Old):
		c.New = strings.Replace(c.New, e.Old, e.New, 1)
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
