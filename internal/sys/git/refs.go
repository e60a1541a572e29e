package git

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// Branch returns the branch that is checked out, or "" for a detached HEAD.
func (r Repo) Branch() string {
	head := strings.TrimSpace(text(filepath.Join(r.Dir, "HEAD")))
	if head == "ref: refs/heads/.invalid" { // the references are in a reftable
		out, _ := r.Run("branch", "--show-current")
		return strings.TrimSpace(out)
	}
	if branch, ok := strings.CutPrefix(head, "ref: refs/heads/"); ok {
		return branch
	}
	return ""
}

// Head returns the commit that is checked out, or "" before the first.
func (r Repo) Head() string { return r.Resolve("HEAD") }

// Resolve returns the object that HEAD or a full name such as
// "refs/heads/main" refers to, or "" if there is none.
func (r Repo) Resolve(ref string) string {
	for range 5 { // git's own limit on symbolic references
		dir := r.Common
		if !strings.HasPrefix(ref, "refs/") {
			dir = r.Dir
		}
		if !filepath.IsLocal(ref) {
			return ""
		}
		value := strings.TrimSpace(text(filepath.Join(dir, ref)))
		if value == "" {
			before, _, found := strings.Cut(text(filepath.Join(r.Common, "packed-refs")), " "+ref+"\n")
			if !found {
				return ""
			}
			return before[strings.LastIndexByte(before, '\n')+1:]
		}
		var symbolic bool
		ref, symbolic = strings.CutPrefix(value, "ref: ")
		if !symbolic {
			return value
		}
	}
	return ""
}

// Branches returns the local branches, sorted.
func (r Repo) Branches() []string {
	var names []string
	heads := filepath.Join(r.Common, "refs", "heads")
	_ = filepath.WalkDir(heads, func(path string, d fs.DirEntry, err error) error { // what cannot be read is no branch
		if err == nil && !d.IsDir() && path != heads {
			names = append(names, filepath.ToSlash(path[len(heads)+1:]))
		}
		return err
	})
	for line := range strings.Lines(text(filepath.Join(r.Common, "packed-refs"))) {
		if _, name, ok := strings.Cut(strings.TrimSpace(line), " refs/heads/"); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// DefaultBranch returns the branch that remote's HEAD names or, where that was
// never fetched, the first usual name that exists. It may be "".
func (r Repo) DefaultBranch(remote string) string {
	prefix := "refs/remotes/" + remote + "/"
	if name, ok := strings.CutPrefix(text(filepath.Join(r.Common, prefix, "HEAD")), "ref: "+prefix); ok {
		return strings.TrimSpace(name)
	}
	for _, name := range [...]string{"main", "master", "trunk"} {
		if r.Resolve(prefix+name) != "" || r.Resolve("refs/heads/"+name) != "" {
			return name
		}
	}
	return ""
}
