package undo

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/tree"
)

// Work that leaves one place is not lost if it is still in another. This file looks for it there.
// It runs only when the user would otherwise be told of a loss, so it may read files and start git.

const (
	maxCompared = 1 << 20 // bytes of one file
	maxWritten  = 20      // files of this turn in which moved text is looked for
)

// hasCopy reports whether the project still has the very same file: the `.env` that was copied
// into a worktree that has now been removed, or the file that a `.bak` was made from.
func (d *discards) hasCopy(f tree.File) bool {
	originals := []string{strings.TrimSuffix(f.Path, filepath.Ext(f.Path))}
	for rest, more := filepath.ToSlash(f.Path), true; more; {
		_, rest, more = strings.Cut(rest, "/")
		originals = append(originals, filepath.Join(d.Project, rest))
	}
	return slices.ContainsFunc(originals, func(path string) bool {
		if path == f.Path || files.Lstat(path).Size != f.Size {
			return false
		}
		original, err := files.Read(path, maxCompared)
		return err == nil && bytes.Equal(original, d.read(f))
	})
}

// wasMoved reports whether every line of a deleted file is now in the files that this turn has written.
func (d *discards) wasMoved(f tree.File) bool {
	if d.written == nil {
		d.written = lineSet{}
		var paths []string
		for _, call := range slices.Backward(d.Journal().LatestTurn()) {
			paths = append(paths, call.Named...)
		}
		for _, path := range paths[:min(len(paths), maxWritten)] {
			d.written.addFile(path)
		}
	}
	lines := telling(string(d.read(f)))
	return len(lines) > 0 && d.written.count(lines) == len(lines)
}

// read returns a saved file, or nothing if it is large or cannot be read.
func (d *discards) read(f tree.File) []byte {
	if f.Size > maxCompared {
		return nil
	}
	content, _ := d.Tree().Read(f)
	return content
}

// isConflict reports whether a file is as git leaves it when a merge fails. Both of its sides are in commits.
func isConflict(content []byte) bool {
	begins := bytes.HasPrefix(content, []byte("<<<<<<< ")) || bytes.Contains(content, []byte("\n<<<<<<< "))
	return begins && bytes.Contains(content, []byte("\n>>>>>>> "))
}

// isInWorkTree reports whether most of what a git command's patch does has been done to the files,
// as when a stash was applied or a branch was squashed. Not all need be: a conflict may have been settled since.
func isInWorkTree(root string, command ...string) bool {
	plain := []string{"-U0", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-prefix"}
	last := len(command) - 1
	patch, err := git.Repo{Root: root}.Run(slices.Concat([]string{"-c", "core.quotePath=false"}, command[:last], plain, command[last:])...)
	done, all := 0, 0
	for _, ofFile := range strings.Split("\n"+patch, "\ndiff --git ")[1:] {
		header, hunks, _ := strings.Cut(ofFile, "\n@@")
		names, _, _ := strings.Cut(header, "\n") // the same name, twice
		onDisk := lineSet{}
		onDisk.addFile(filepath.Join(root, names[:len(names)/2]))
		added, removed := marked(hunks, "+"), marked(hunks, "-")
		switch {
		case len(added) > 0:
			done, all = done+onDisk.count(added), all+len(added)
		case len(removed) > 0:
			done, all = done+len(removed)-onDisk.count(removed), all+len(removed)
		default: // there is no text to tell by
			all++
		}
	}
	return err == nil && all > 0 && 3*done >= 2*all
}

// marked returns the telling lines of a patch that have a mark, without it.
func marked(hunks, mark string) (lines []string) {
	for line := range strings.Lines(hunks) {
		if text, ok := strings.CutPrefix(line, mark); ok {
			lines = append(lines, telling(text)...)
		}
	}
	return lines
}

// telling returns a text's lines, trimmed, without those such as "})" that any file may have.
func telling(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if strings.Trim(line, " \t\r\n(){}[];,") != "" {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

type lineSet map[string]bool

func (s lineSet) addFile(path string) {
	content, _ := files.Read(path, maxCompared) // what cannot be read holds nothing
	for _, line := range telling(string(content)) {
		s[line] = true
	}
}

func (s lineSet) count(lines []string) (n int) {
	for _, line := range lines {
		if s[line] {
			n++
		}
	}
	return n
}
