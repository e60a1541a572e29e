// Package repo reads and makes commits with git's plumbing, which leaves the
// operator's work tree and index alone.
package repo

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/sys/git"
	"bailiff/record"
)

// Repo is a work tree, for as long as one command's context lasts.
type Repo struct {
	git.Repo
	ctx context.Context
}

// Open returns the work tree that holds dir.
func Open(ctx context.Context, dir string) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	found, ok := git.Find(dir)
	if !ok {
		return nil, fmt.Errorf("%s is not in a git repository", dir)
	}
	return &Repo{found, ctx}, nil
}

// CacheDir names a folder, outside the repository, for one job's scratch work on the path key.
func CacheDir(job, key string) (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "bailiff", job, record.Sum([]byte(key)).String()[:16]), err
}

// run gives git each commit as it is stored, whatever this clone replaces it with.
func (r *Repo) run(c git.Command, args ...string) (string, error) {
	c.Dir = cmp.Or(c.Dir, r.Root)
	c.Env = append(slices.Clip(c.Env), "GIT_NO_REPLACE_OBJECTS=1")
	return c.Output(r.ctx, args...)
}

// Output runs git, and returns all that it printed.
func (r *Repo) Output(args ...string) (string, error) { return r.run(git.Command{}, args...) }

// Fed runs git with some lines on its standard input.
func (r *Repo) Fed(lines []string, args ...string) (string, error) {
	return r.run(git.Command{Stdin: []byte(strings.Join(lines, "\n") + "\n")}, args...)
}

// Git is Output without the last newline.
func (r *Repo) Git(args ...string) (string, error) { return trimmed(r.Output(args...)) }

func trimmed(out string, err error) (string, error) { return strings.TrimSuffix(out, "\n"), err }

// List runs git for a list whose items end with NUL.
func (r *Repo) List(args ...string) ([]string, error) {
	out, err := r.Output(args...)
	return items(out), err
}

func items(out string) []string { return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }) }

// Commit returns the commit that a revision names.
func (r *Repo) Commit(revision string) (string, error) {
	id, err := r.Git("rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if git.SaidNo(err) {
		err = fmt.Errorf("%q is not a commit in this repository", revision)
	}
	return id, err
}

// Has reports whether this clone has a commit.
func (r *Repo) Has(commit string) bool {
	_, err := r.Commit(commit)
	return err == nil
}

// Contains reports whether commit is head or one of its ancestors. A commit that is not here is neither.
func (r *Repo) Contains(head, commit string) bool {
	_, err := r.Output("merge-base", "--is-ancestor", commit, head)
	return err == nil
}

// Merge returns the tree that merging two commits would give, and the paths
// that it leaves with conflict markers.
func (r *Repo) Merge(ours, theirs string) (tree string, conflicts []string, err error) {
	out, err := r.List("merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs)
	if len(out) == 0 || err != nil && !git.SaidNo(err) {
		return "", nil, fmt.Errorf("trying a merge, which needs git 2.38 or later and the whole history: %w", err)
	}
	if err != nil && len(out) == 1 {
		out = append(out, "(a renamed folder)")
	}
	return out[0], out[1:], nil
}
