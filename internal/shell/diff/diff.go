// Package diff lists the files that a patch changes: a unified diff, or the format of Codex's apply_patch.
package diff

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Change is what a patch does to one file.
type Change struct {
	Name    string
	Old     string // the name in the header's "---" line
	Deleted bool
	Content string // of a file that apply_patch adds
}

// Changes reads a patch. strip is the number of leading folders to drop from
// each name; -1 drops git's "a/" and "b/".
func Changes(text string, strip int) []Change {
	if strings.HasPrefix(strings.TrimSpace(text), "*** Begin Patch") || strings.Contains(text, "\n*** Begin Patch") {
		return codexChanges(text)
	}
	u := unified{strip: strip}
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if !u.inHunk(line) {
			u.header(line)
		}
	}
	return u.changes
}

// unified is a unified diff as far as it has been read.
type unified struct {
	strip              int
	old                string
	oldLines, newLines int // left in the hunk
	changes            []Change
}

// inHunk counts a line of a hunk, which may look like a header.
func (u *unified) inHunk(line string) bool {
	isOld, isNew := !strings.HasPrefix(line, "+"), !strings.HasPrefix(line, "-")
	switch {
	case strings.HasPrefix(line, "@@ -"):
		u.oldLines, u.newLines = hunkSize(line)
		return true
	case strings.HasPrefix(line, "diff --git "):
		u.oldLines, u.newLines = 0, 0
	}
	if (u.oldLines <= 0 || !isOld) && (u.newLines <= 0 || !isNew) {
		return false
	}
	if isOld {
		u.oldLines--
	}
	if isNew {
		u.newLines--
	}
	return true
}

func (u *unified) header(line string) {
	var rest string
	is := func(prefix string) (found bool) {
		rest, found = strings.CutPrefix(line, prefix)
		return found
	}
	add := func(c Change) { u.changes = append(u.changes, c) }
	switch {
	case is("diff --git "):
		u.old = patchName(rest[min(len(rest)/2+1, len(rest)):], u.strip)
	case is("--- "):
		u.old = patchName(rest, u.strip)
	case is("+++ ") && patchName(rest, u.strip) != "":
		add(Change{Name: patchName(rest, u.strip), Old: u.old})
	case is("+++ "), is("deleted file mode "):
		add(Change{Name: u.old, Deleted: true})
	case is("rename from "):
		add(Change{Name: patchName(rest, 0), Deleted: true})
	case is("rename to "), is("copy to "):
		add(Change{Name: patchName(rest, 0)})
	case is("new mode "), is("new file mode "), is("GIT binary patch"):
		add(Change{Name: u.old})
	}
}

func hunkSize(header string) (oldLines, newLines int) {
	size := func(span string) int {
		_, count, _ := strings.Cut(span, ",")
		n, _ := strconv.Atoi(cmp.Or(count, "1"))
		return n
	}
	var before, after string
	_, _ = fmt.Sscanf(header[:min(len(header), 80)], "@@ %s %s", &before, &after) // a bad header counts as one line
	return size(before), size(after)
}

// patchName returns the file that a header names, or "" for none.
func patchName(name string, strip int) string {
	name, _, _ = strings.Cut(name, "\t")
	if unquoted, err := strconv.Unquote(name); err == nil {
		name = unquoted
	}
	name = strings.TrimSpace(name)
	if name == "/dev/null" {
		return ""
	}
	if strip < 0 && (strings.HasPrefix(name, "a/") || strings.HasPrefix(name, "b/")) {
		strip = 1
	}
	for ; strip > 0 && strings.Contains(name, "/"); strip-- {
		_, name, _ = strings.Cut(name, "/")
	}
	return name
}

func codexChanges(text string) []Change {
	var changes []Change
	var updated string
	for section := range strings.SplitSeq(strings.ReplaceAll(text, "\r\n", "\n"), "\n*** ") {
		header, body, _ := strings.Cut(section, "\n")
		verb, name, _ := strings.Cut(header, ": ")
		name = strings.TrimSpace(name)
		switch verb {
		case "Add File":
			changes = append(changes, Change{Name: name, Content: strings.ReplaceAll("\n"+body, "\n+", "\n")[1:] + "\n"})
		case "Update File":
			updated = name
			changes = append(changes, Change{Name: name})
		case "Delete File":
			changes = append(changes, Change{Name: name, Deleted: true})
		case "Move to":
			changes = append(changes, Change{Name: updated, Deleted: true}, Change{Name: name})
		}
	}
	return changes
}
