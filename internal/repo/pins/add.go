package pins

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"bailiff/internal/repo"
	"bailiff/internal/sys/files"
)

// Diff is uncommitted changes, as a mutant.
type Diff struct {
	Edits []Edit
	Paths []string
}

// ReadDiff returns the changes to tracked files, within the pathspecs if there are any.
func ReadDiff(r *repo.Repo, pathspecs ...string) (*Diff, error) {
	changes, err := r.List(slices.Concat([]string{"diff", "--name-status", "--no-renames", "--no-relative", "-z", "HEAD", "--"},
		pathspecs, []string{":(top,exclude)" + FileName})...)
	if err != nil {
		return nil, err
	}
	d := &Diff{}
	for change := range slices.Chunk(changes, 2) {
		path := change[1]
		if change[0] != "M" {
			return nil, fmt.Errorf("%s is added, deleted or retyped, and a mutant only edits: commit that first, or name the files to use", path)
		}
		edits, err := editsOf(r, path)
		if err != nil {
			return nil, err
		}
		if len(edits) > 0 {
			d.Edits, d.Paths = append(d.Edits, edits...), append(d.Paths, path)
		}
	}
	if len(d.Edits) == 0 {
		return nil, errors.New("there is no uncommitted change to make a mutant of: first break the code in a way that the check should catch")
	}
	return d, nil
}

func editsOf(r *repo.Repo, path string) ([]Edit, error) {
	old, err := r.File("HEAD", path)
	if err != nil {
		return nil, err
	}
	now, err := files.Read(filepath.Join(r.Root, path), maxFile)
	if err != nil {
		return nil, err
	}
	if len(old) == 0 || !utf8.Valid(old) || !utf8.Valid(now) || slices.Contains(old, 0) {
		return nil, fmt.Errorf("%s was empty or is not UTF-8 text, so a mutant cannot edit it", path)
	}
	diff, err := r.Output("--literal-pathspecs", "diff", "--unified=0", "--inter-hunk-context=0",
		"--text", "--no-color", "--no-ext-diff", "--no-textconv", "HEAD", "--", path)
	var hunks []hunk
	for _, m := range regexp.MustCompile(`(?m)^@@ -(\d+)(,\d+)? \+(\d+)(,\d+)? @@`).FindAllStringSubmatch(diff, -1) {
		_, removed := span(m[1], m[2])
		at, added := span(m[3], m[4])
		hunks = append(hunks, hunk{at, removed, added})
	}
	before, after := string(old), string(now)
	if strings.Contains(before, "\r\n") != strings.Contains(after, "\r\n") { // git converts them
		before, after = strings.ReplaceAll(before, "\r\n", "\n"), strings.ReplaceAll(after, "\r\n", "\n")
	}
	return toEdits(path, before, after, hunks), err
}

// hunk replaces some lines with those at an index of the new text.
type hunk struct{ at, removed, added int }

func span(start, length string) (index, lines int) {
	index, _ = strconv.Atoi(start)
	lines = 1
	if length != "" {
		lines, _ = strconv.Atoi(length[1:])
	}
	return index - min(lines, 1), lines
}

// toEdits gives each hunk the fewest lines around it that make it unique once the earlier ones are applied.
func toEdits(path, before, after string, hunks []hunk) (edits []Edit) {
	lines, wanted := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	for _, h := range hunks {
		text, added := strings.Join(lines, ""), wanted[h.at:h.at+h.added]
		for around := 0; ; around += max(1, around/4) {
			from, to := max(0, h.at-around), min(len(lines), h.at+h.removed+around)
			e := Edit{path, strings.Join(lines[from:to], ""), strings.Join(slices.Concat(lines[from:h.at], added, lines[h.at+h.removed:to]), "")}
			if _, err := e.apply(text); err == nil && e.Old != "" || e.Old == text {
				if e.Old != e.New {
					edits = append(edits, e)
				}
				break
			}
		}
		lines = slices.Replace(lines, h.at, h.at+h.removed, added...)
	}
	return edits
}

// Undo puts the changed files back as HEAD has them, having saved the changes as a patch.
func (d *Diff) Undo(r *repo.Repo) (patch string, err error) {
	text, err := r.Output(append([]string{"--literal-pathspecs", "diff-index", "--patch", "HEAD", "--"}, d.Paths...)...)
	if err != nil {
		return "", err
	}
	patch = filepath.Join(r.Dir, "bailiff-mutants", time.Now().UTC().Format("20060102T150405.000")+".patch")
	if err := errors.Join(os.MkdirAll(filepath.Dir(patch), 0o700), files.Write(patch, []byte(text), 0o600)); err != nil {
		return "", err
	}
	_, err = r.Output(append([]string{"--literal-pathspecs", "restore", "--source=HEAD", "--staged", "--worktree", "--"}, d.Paths...)...)
	return patch, err
}
