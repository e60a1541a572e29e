package repo

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"bailiff/internal/sys/git"
	"bailiff/record"
)

// Object is a file in a tree.
type Object struct{ Mode, ID string }

// regular reports whether it is a plain file, not a link or a submodule.
func (o Object) regular() bool { return strings.HasPrefix(o.Mode, "100") }

// Tree is a commit's files, by path.
type Tree map[string]Object

// Tree lists a commit's or tree's files: all of them, or those under the given paths.
func (r *Repo) Tree(revision string, under ...string) (Tree, error) {
	lines, err := r.List(append([]string{"--literal-pathspecs", "ls-tree", "-r", "-z", "--full-tree", revision, "--"}, under...)...)
	tree := make(Tree, len(lines))
	for _, line := range lines {
		about, path, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(about); len(fields) == 3 {
			tree[path] = Object{fields[0], fields[2]}
		}
	}
	return tree, err
}

// Read returns the content of a tree's files. What is not a plain file is empty.
func (r *Repo) Read(tree Tree) (map[string][]byte, error) {
	content := make(map[string][]byte, len(tree))
	var ids []byte
	var paths []string
	for path, object := range tree {
		content[path] = nil
		if object.regular() {
			ids, paths = append(ids, object.ID+"\n"...), append(paths, path)
		}
	}
	if len(paths) == 0 {
		return content, nil
	}
	out, err := r.run(git.Command{Stdin: ids}, "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		header, rest, _ := strings.Cut(out, "\n")
		size, err := strconv.Atoi(header)
		if err != nil || size >= len(rest) {
			return nil, fmt.Errorf("git cannot read %s: %s", path, header)
		}
		content[path], out = []byte(rest[:size]), rest[size+1:]
	}
	return content, nil
}

// File returns one file of a commit, or nil if it has none at that path.
func (r *Repo) File(revision, path string) ([]byte, error) {
	tree, err := r.Tree(revision, path)
	if err != nil {
		return nil, err
	}
	content, err := r.Read(tree)
	return content[path], err
}

// Folder returns the files directly in one folder of a commit, by name. A folder within it is an empty file.
func (r *Repo) Folder(revision, dir string) (map[string][]byte, error) {
	below, err := r.Tree(revision, dir+"/")
	if err != nil {
		return nil, err
	}
	tree := Tree{}
	for path, object := range below {
		name, _, deeper := strings.Cut(strings.TrimPrefix(path, dir+"/"), "/")
		tree[name] = object
		if deeper {
			tree[name] = Object{}
		}
	}
	return r.Read(tree)
}

// Where returns the part of the tree whose paths keep accepts.
func (t Tree) Where(keep func(path string) bool) Tree {
	part := Tree{}
	for path, object := range t {
		if keep(path) {
			part[path] = object
		}
	}
	return part
}

// Changed lists, in order, the paths that differ between two trees.
func (t Tree) Changed(other Tree) []string {
	all := maps.Clone(t)
	maps.Copy(all, other)
	return slices.Sorted(maps.Keys(all.Where(func(path string) bool { return t[path] != other[path] })))
}

// Digest is one hash over the tree's paths, modes and contents.
func (t Tree) Digest() record.Hash {
	var b bytes.Buffer
	for _, path := range slices.Sorted(maps.Keys(t)) {
		fmt.Fprintf(&b, "%s %s %s\x00", t[path].Mode, t[path].ID, path)
	}
	return record.Sum(b.Bytes())
}

// Globs are patterns over paths from the top of a repository. One that matches a folder matches all within it.
type Globs []string

// Check reports a pattern that could never match.
func (g Globs) Check() error {
	for _, pattern := range g {
		if pattern == "" || !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf("%q is not a valid pattern", pattern)
		}
	}
	return nil
}

// Match reports whether any pattern matches path.
func (g Globs) Match(path string) bool {
	return slices.ContainsFunc(g, func(pattern string) bool {
		pattern = strings.Trim(strings.TrimPrefix(pattern, "./"), "/")
		return pattern == "." || doublestar.MatchUnvalidated(pattern, path) || doublestar.MatchUnvalidated(pattern+"/**", path)
	})
}
