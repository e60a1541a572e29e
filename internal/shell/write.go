package shell

import (
	"path/filepath"

	"bailiff/internal/sys/files"
)

// WriteKind says how a path changes.
type WriteKind uint8

// The ways a path changes. A move is a Delete and a Modify.
const (
	Modify     WriteKind = iota // its content is set, whether or not it exists yet
	Create                      // a folder is made where there is none
	Attributes                  // its mode, owner or times change
	Remove                      // it is deleted or moved away
)

// Write is a change to a path.
type Write struct {
	// Path is absolute and clean, as spelled. It may hold Unknown, never in its
	// first element; the command is then Opaque as well.
	Path string
	// Real is Path with symbolic links resolved, those that the line itself
	// makes included. The last element stays if the link itself is what changes.
	Real   string
	Kind   WriteKind
	Delete bool // Kind is Remove
	// Tree says that the write also reaches files that exist under Path: ask
	// Covers about each. If Some is set too, it reaches only those that a
	// filter picks (a formatter's file types, a search, git's modified files),
	// and not the folder itself.
	Tree, Some bool
	// Possible says that the files may well be left as they are, as when a formatter is given a folder.
	Possible bool
	// Temporary says that the line makes the path, which did not exist, and removes it again.
	Temporary bool
	// Content is the text written, if HasContent; Append says that it is added at the end.
	Content            string
	HasContent, Append bool
	// From is the file that the content is copied or moved from, if there is one.
	From string
	// FromGit says that the content is restored from the index or a commit.
	FromGit bool
	// Command is the index in Commands of the writer, or -1 for a bare redirection.
	Command int

	pick func(file string) bool // given a path under Real
}

// UnsetWrite is a write that a command makes if a variable, which the line does not set or test, is empty.
// For "rm -r $DIR/*" the path is "/*": patterns are not expanded.
type UnsetWrite struct {
	Write
	Variable string
}

// Covers reports whether the write changes file, an absolute and clean path
// that exists unless it is the write's own.
func (w Write) Covers(file string) bool {
	for _, top := range [...]string{w.Real, w.Path} {
		rest, ok := files.Below(top, file)
		switch {
		case !ok:
		case w.Some:
			return w.pick == nil || w.pick(filepath.Join(w.Real, rest))
		case rest == "" || w.Tree:
			return true
		}
	}
	return false
}
