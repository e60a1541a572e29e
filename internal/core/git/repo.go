// Package git reads a repository's own files, so that the hook never has to start git.
package git

import (
	"os"
	"path/filepath"
	"strings"
)

// Repo is one work tree.
type Repo struct {
	Root   string // the top of the work tree
	Dir    string // its git folder
	Common string // the git folder that all its worktrees share
}

// Find returns the work tree that holds the absolute path dir.
func Find(dir string) (Repo, bool) {
	for {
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
			return Repo{}, false
		}
		dir = parent
	}
}

// Branch returns the branch that is checked out, or "" for a detached HEAD.
func (r Repo) Branch() string {
	head, _ := os.ReadFile(filepath.Join(r.Dir, "HEAD"))
	branch, ok := strings.CutPrefix(string(head), "ref: refs/heads/")
	if !ok {
		return ""
	}
	return strings.TrimSpace(branch)
}

// pointer reads a file that names a path, which may be relative to the file.
func pointer(file, prefix string) (string, bool) {
	data, err := os.ReadFile(file)
	path, ok := strings.CutPrefix(strings.TrimSpace(string(data)), prefix)
	if err != nil || !ok {
		return "", false
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	return filepath.Clean(path), true
}
