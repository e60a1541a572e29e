package git

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/sys/files"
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
	for name := range r.Refs("refs/heads/") {
		names = append(names, strings.TrimPrefix(name, "refs/heads/"))
	}
	slices.Sort(names)
	return names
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

// Refs returns the object of each reference under some prefixes, such as "refs/heads/", by full name.
func (r Repo) Refs(prefixes ...string) map[string]string {
	listing := text(filepath.Join(r.Common, "packed-refs"))
	if r.hasReftable() {
		listing, _ = r.Run(append([]string{"for-each-ref", "--format=%(objectname) %(refname)"}, prefixes...)...)
	}
	refs := map[string]string{}
	for _, prefix := range prefixes {
		for line := range strings.Lines(listing) {
			if object, name, _ := strings.Cut(strings.TrimSpace(line), " "); strings.HasPrefix(name, prefix) {
				refs[name] = object
			}
		}
		_ = filepath.WalkDir(filepath.Join(r.Common, prefix), func(path string, d fs.DirEntry, err error) error { // what cannot be read is no reference
			if object := strings.TrimSpace(text(path)); err == nil && isObjectID(object) && !strings.HasSuffix(path, ".lock") {
				refs[filepath.ToSlash(path[len(r.Common)+1:])] = object
			}
			return err
		})
	}
	return refs
}

func (r Repo) hasReftable() bool { return files.Stat(filepath.Join(r.Common, "reftable")).Dir }

func isObjectID(s string) bool { return len(s) >= 40 && strings.Trim(s, "0123456789abcdef") == "" }

// LogEntry is one move of a reference.
type LogEntry struct{ From, To, Message string }

// ParseLog reads lines of a reference's log.
func ParseLog(lines string) (entries []LogEntry) {
	for line := range strings.Lines(lines) {
		head, message, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		if f := strings.Fields(head); len(f) >= 2 && isObjectID(f[0]) && isObjectID(f[1]) {
			entries = append(entries, LogEntry{f[0], f[1], message})
		}
	}
	return entries
}

// Stashes returns the stashes, oldest first. Each is the To of its entry.
func (r Repo) Stashes() []LogEntry {
	if r.hasReftable() {
		out, _ := r.Run("stash", "list", "--format=%H %H%x09%gs")
		stashes := ParseLog(out)
		slices.Reverse(stashes)
		return stashes
	}
	return ParseLog(text(filepath.Join(r.Common, "logs", "refs", "stash")))
}
