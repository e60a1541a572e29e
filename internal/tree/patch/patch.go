// Package patch shows changes to files as a unified diff, for the commands and the pages.
package patch

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"bailiff/internal/sys/secret"
	"bailiff/internal/tree"
)

const (
	batch   = 200     // files whose contents are read at once
	maxText = 8 << 20 // the largest file that is compared line by line
)

// File is the change to one file.
type File struct {
	Name    string `json:"name"` // from the top of the project, or absolute
	How     string `json:"how"`  // created, modified or deleted
	Ignored bool   `json:"ignored,omitempty"`
	Added   int    `json:"added"`   // lines
	Removed int    `json:"removed"` // lines
	// Hidden says why the lines are not shown, if they are not.
	Hidden string `json:"hidden,omitempty"`
	// Patch is the change as git would print it.
	Patch string `json:"patch,omitempty"`
}

// Of compares the two sides of each change, which are files or links. It never shows the lines of a file that may hold secrets.
func Of(s *tree.Store, changes []tree.Change) []File {
	all := make([]File, 0, len(changes))
	for some := range slices.Chunk(changes, batch) {
		sides := make([]tree.File, 2*len(some))
		for i, c := range some {
			if whyUnread(c) == "" {
				sides[2*i], sides[2*i+1] = c.Before, c.After
			}
		}
		contents := s.ReadAll(sides)
		for i, c := range some {
			all = append(all, compare(c, contents[2*i], contents[2*i+1]))
		}
	}
	return all
}

func whyUnread(c tree.Change) string {
	switch {
	case secret.FileKind(c.Path) != secret.OtherFile && secret.FileKind(c.Path) != secret.ToolFile:
		return "it may contain secrets"
	case max(c.Before.Size, c.After.Size) > maxText:
		return "it is too large to show"
	}
	return ""
}

func compare(c tree.Change, before, after tree.Contents) File {
	f := File{Name: c.Name, How: c.How(), Ignored: c.Before.Ignored || c.After.Ignored, Hidden: whyUnread(c)}
	switch {
	case f.Hidden != "":
	case before.Err != nil:
		f.Hidden = "of its earlier content, " + before.Err.Error()
	case after.Err != nil:
		f.Hidden = "of its later content, " + after.Err.Error()
	case bytes.IndexByte(before.Data, 0) >= 0 || bytes.IndexByte(after.Data, 0) >= 0:
		f.Hidden = "it is not text"
	}
	from, to := quote("a/", c.Name), quote("b/", c.Name)
	f.Patch = "diff --git " + from + " " + to + "\n"
	switch was, is := c.Before.GitMode(), c.After.GitMode(); {
	case was == 0:
		f.Patch += fmt.Sprintf("new file mode %o\n", is)
		from = "/dev/null"
	case is == 0:
		f.Patch += fmt.Sprintf("deleted file mode %o\n", was)
		to = "/dev/null"
	case was != is:
		f.Patch += fmt.Sprintf("old mode %o\nnew mode %o\n", was, is)
	}
	if f.Hidden != "" {
		f.Patch = "# " + quote("", c.Name) + " was " + f.How + ", and is not shown: " + f.Hidden + "\n"
		return f
	}
	_, hunks, differs := strings.Cut(string(diff.Diff("a", before.Data, "b", after.Data)), "\n+++ b\n")
	if differs {
		f.Added, f.Removed = strings.Count(hunks, "\n+"), strings.Count(hunks, "\n-")
		f.Patch += "--- " + from + "\n+++ " + to + "\n" + hunks
	}
	return f
}

// quote spells a name as git does where it holds more than plain characters.
func quote(prefix, name string) string {
	if prefix != "" {
		name = prefix + strings.TrimPrefix(name, "/")
	}
	if !strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) || r == '"' || r == '\\' || r == '\uFFFD' }) {
		return name
	}
	var b strings.Builder
	for _, c := range []byte(name) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	return `"` + b.String() + `"`
}
