// Package git reads a repository's own files, so that the hook need not start
// git. Only the methods in run.go start it, for what needs the object store.
package git

import (
	"os"
	"path/filepath"
	"strings"

	"bailiff/internal/sys/files"
)

// maxText bounds the text files of a repository, of which packed-refs is the largest.
const maxText = 64 << 20

// Repo is one work tree.
type Repo struct {
	Root   string // the top of the work tree
	Dir    string // its git folder
	Common string // the git folder that all its worktrees share
}

// Find returns the work tree that holds the absolute path dir.
func Find(dir string) (Repo, bool) {
	for filepath.IsAbs(dir) {
		dot := filepath.Join(dir, ".git")
		if info, err := os.Stat(dot); err == nil {
			if info.IsDir() {
				return Repo{Root: dir, Dir: dot, Common: dot}, true
			}
			if own, ok := pointer(dot, "gitdir: "); ok {
				common, ok := pointer(filepath.Join(own, "commondir"), "")
				if !ok {
					common = own
				}
				return Repo{Root: dir, Dir: own, Common: common}, true
			}
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			break
		}
		dir = parent
	}
	return Repo{}, false
}

// Rel returns the name that git knows an absolute path by, if it is in the work tree.
func (r Repo) Rel(path string) (string, bool) {
	name, err := filepath.Rel(r.Root, path)
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

// Worktrees returns the top folder of each of the repository's work trees, the main one first.
func (r Repo) Worktrees() []string {
	var roots []string
	if filepath.Base(r.Common) == ".git" {
		roots = append(roots, filepath.Dir(r.Common))
	} else if r.Dir == r.Common {
		roots = append(roots, r.Root) // a submodule
	}
	linked, _ := os.ReadDir(filepath.Join(r.Common, "worktrees")) // most have none
	for _, entry := range linked {
		if dot, ok := pointer(filepath.Join(r.Common, "worktrees", entry.Name(), "gitdir"), ""); ok {
			roots = append(roots, filepath.Dir(dot))
		}
	}
	return roots
}

// text returns a file's content, or "" if it cannot be read.
func text(file string) string {
	data, _ := files.Read(file, maxText)
	return string(data)
}

// typed is text for a file that a person edits. Like git, it passes over a byte-order mark.
func typed(file string) string { return strings.TrimPrefix(text(file), "\ufeff") }

// pointer reads a file that names a path, which may be relative to the file.
func pointer(file, prefix string) (string, bool) {
	path, ok := strings.CutPrefix(strings.TrimSpace(text(file)), prefix)
	if !ok || path == "" {
		return "", false
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	return filepath.Clean(path), true
}
