// Package branch compares a branch with the base that it left. It needs only git: no session, and no installation.
package branch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bailiff/internal/claims/weakened"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/secret"
	"bailiff/internal/tree"
)

// Branch is what HEAD has that its base has not.
type Branch struct {
	Repo       git.Repo
	Base       string // as it was named
	Fork, Head string // commits: where the branch left its base, and its latest
	Commits    []Commit
	State      tree.State // of the files that were compared with the fork's
	Changes    []tree.Change
	Weakenings []Weakening
}

// Commit is one of the branch's commits.
type Commit struct{ ID, Message string }

// Weakening is a weakened check, and the commit whose message tells of it, if one does.
type Weakening struct {
	entry.Weakening
	Says    string `json:"says"`
	OwnedBy string `json:"owned_by,omitempty"`
	// Flagged says that nothing else in the change accounts for it, and that no commit message owns up to it.
	Flagged bool `json:"flagged"`
}

// Options says what to compare.
type Options struct {
	Dir  string
	Base string // if it is empty, the repository's main branch
	// Uncommitted compares the work tree as it is, and not HEAD.
	Uncommitted bool
}

// Compare reads a branch.
func Compare(ctx context.Context, o Options) (*Branch, error) {
	repo, ok := git.Find(o.Dir)
	if !ok {
		return nil, fmt.Errorf("%s is not in a git repository", o.Dir)
	}
	b := &Branch{Repo: repo, Base: o.Base}
	err := b.findFork(ctx)
	if err != nil {
		return nil, err
	}
	err = b.readCommits(ctx)
	if err != nil {
		return nil, err
	}
	store := tree.Open("", home.UndoConfig{})
	store.Patient = true
	before, err := store.Commit(repo.Root, b.Fork)
	if err != nil {
		return nil, err
	}
	if o.Uncommitted {
		b.State, err = store.Look(repo.Root)
	} else {
		b.State, err = store.Commit(repo.Root, b.Head)
	}
	if err != nil {
		return nil, err
	}
	b.Changes, err = store.Diff(before, b.State)
	if err != nil {
		return nil, err
	}
	changes, err := weakened.Load(store, b.Changes)
	if err != nil {
		return nil, fmt.Errorf("%w\nhint: the clone must have the files of both commits, which one made with --filter does not", err)
	}
	for _, w := range weakened.Find(changes) {
		b.Weakenings = append(b.Weakenings, b.weigh(w))
	}
	return b, nil
}

func (b *Branch) git(ctx context.Context, args ...string) (string, error) {
	out, err := git.Command{Dir: b.Repo.Root}.Output(ctx, args...)
	return strings.TrimSpace(out), err
}

// commit returns the commit that a name stands for, or "".
func (b *Branch) commit(ctx context.Context, name string) (string, error) {
	id, err := b.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	if git.SaidNo(err) {
		return "", nil
	}
	return id, err
}

func (b *Branch) findFork(ctx context.Context) (err error) {
	b.Head, err = b.commit(ctx, "HEAD")
	if err != nil {
		return err
	}
	if b.Head == "" {
		return errors.New("the repository has no commit yet")
	}
	// A clone made for CI has the base only as the remote's branch.
	names := []string{b.Base, "origin/" + b.Base}
	if b.Base == "" {
		names = []string{"origin/HEAD", "origin/main", "origin/master", "main", "master"}
	}
	for _, name := range names {
		base, err := b.commit(ctx, name)
		if err != nil {
			return err
		}
		if base == "" {
			continue
		}
		b.Base = name
		b.Fork, err = b.git(ctx, "merge-base", base, b.Head)
		if git.SaidNo(err) {
			return fmt.Errorf("HEAD and %s have no commit in common here\nhint: a shallow clone needs `git fetch --unshallow`", name)
		}
		return err
	}
	if b.Base == "" {
		return errors.New("the repository has no main or master branch\nhint: name the base with --base")
	}
	return fmt.Errorf("the repository has no commit named %q\nhint: fetch it, or name another with --base", b.Base)
}

func (b *Branch) readCommits(ctx context.Context) error {
	out, err := b.git(ctx, "log", "-z", "--no-show-signature", "--encoding=UTF-8", "--format=%H %B", b.Fork+".."+b.Head, "--")
	for text := range strings.SplitSeq(out, "\x00") {
		id, message, _ := strings.Cut(text, " ")
		if id != "" {
			b.Commits = append(b.Commits, Commit{id, message})
		}
	}
	return err
}

func (b *Branch) weigh(w entry.Weakening) Weakening {
	w.Was, w.Now = secret.Mask(w.Was), secret.Mask(w.Now)
	weighed := Weakening{Weakening: w, Says: w.What()}
	at := slices.IndexFunc(b.Commits, func(c Commit) bool { return weakened.Owns(c.Message, w, false) })
	if at >= 0 {
		weighed.OwnedBy = b.Commits[at].ID
	}
	weighed.Flagged = at < 0 && w.Doubt == ""
	return weighed
}

// Note says why a weakening is not flagged, or "".
func (w Weakening) Note() string {
	if w.OwnedBy != "" {
		return "commit " + Short(w.OwnedBy) + " says so"
	}
	return w.Doubt
}

// Short is the start of an object's id.
func Short(id string) string { return id[:min(len(id), 10)] }
