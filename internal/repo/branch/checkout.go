package branch

import (
	"context"
	"fmt"
	"strings"

	"bailiff/internal/sys/git"
	"bailiff/internal/sys/home"
	"bailiff/internal/tree"
	"bailiff/record"
)

// Files names the files of the commit that is checked out.
type Files struct {
	Root   string
	Tree   string      // as git names them
	State  string      // as a run's line names them
	SHA256 record.Hash // of git's tree object, for verifiers that know no other digest
	Edited []string    // the tracked files that differ from the commit's
}

// Checkout returns the files of the repository that dir is in.
func Checkout(ctx context.Context, dir string) (Files, error) {
	repo, ok := git.Find(dir)
	if !ok {
		return Files{}, fmt.Errorf("%s is not in a git repository", dir)
	}
	command := git.Command{Dir: repo.Root}
	id, err := command.Output(ctx, "rev-parse", "HEAD^{tree}")
	if err != nil {
		return Files{}, err
	}
	id = strings.TrimSpace(id)
	object, err := command.Output(ctx, "cat-file", "tree", id)
	if err != nil {
		return Files{}, err
	}
	state, err := tree.Open("", home.UndoConfig{}).Commit(repo.Root, id)
	if err != nil {
		return Files{}, err
	}
	edited, err := command.Output(ctx, "diff", "--name-only", "-z", id, "--")
	names := strings.FieldsFunc(edited, func(r rune) bool { return r == 0 })
	return Files{repo.Root, id, state.ID, record.Sum([]byte(object)), names}, err
}
