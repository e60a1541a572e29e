package repo

import (
	"errors"
	"os"
	"path/filepath"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
)

// Record makes a commit, with a role as its author.
func (r *Repo) Record(tree, role, message string, parents ...string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	email := role + "@assize.invalid"
	return trimmed(r.run(git.Command{Stdin: []byte(message + "\n"), Env: []string{
		"GIT_AUTHOR_NAME=" + role, "GIT_AUTHOR_EMAIL=" + email, "GIT_COMMITTER_NAME=" + role, "GIT_COMMITTER_EMAIL=" + email,
	}}, args...))
}

// edit returns the tree that change makes of base, in an index of its own.
func (r *Repo) edit(base string, c git.Command, change ...string) (string, error) {
	dir, err := os.MkdirTemp("", "bailiff-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	c.Env = append(c.Env, "GIT_INDEX_FILE="+filepath.Join(dir, "index"))
	for _, args := range [][]string{{"read-tree", base}, change} {
		if _, err := r.run(c, append([]string{"-c", "core.sparseCheckout=false"}, args...)...); err != nil {
			return "", err
		}
	}
	return trimmed(r.run(c, "write-tree"))
}

// With returns base's tree with one file written.
func (r *Repo) With(base, path string, content []byte) (string, error) {
	blob, err := trimmed(r.run(git.Command{Stdin: content}, "hash-object", "-w", "--stdin"))
	if err != nil {
		return "", err
	}
	return r.edit(base, git.Command{}, "update-index", "--add", "--cacheinfo", "100644", blob, path)
}

// Snapshot returns the tree of the files in dir, which began as a checkout of
// base, leaving the folder except as it was. It does not use dir's own git
// folder, whose settings an agent may have changed to run a program.
func (r *Repo) Snapshot(dir, base, except string) (string, error) {
	return r.edit(base, git.Command{Dir: dir, Env: []string{"GIT_DIR=" + r.Common, "GIT_WORK_TREE=" + dir}}, "add", "--all", "--", ".", ":(exclude)"+except)
}

// Checkout replaces dir with a work tree at commit. It shares the repository's
// objects but no branch or remote, so nothing done in it can move a ref here.
func (r *Repo) Checkout(commit, dir string) error {
	if err := errors.Join(files.RemoveAll(dir), os.MkdirAll(filepath.Dir(dir), 0o700)); err != nil {
		return err
	}
	if _, err := r.Output("clone", "--quiet", "--shared", "--no-checkout", "--origin=origin", "--template=", "--", r.Common, dir); err != nil {
		return err
	}
	for _, args := range [][]string{{"remote", "remove", "origin"}, {"-c", "core.sparseCheckout=false", "checkout", "--quiet", "-B", "assize-work", commit}} {
		if _, err := r.run(git.Command{Dir: dir}, args...); err != nil {
			return err
		}
	}
	return nil
}
