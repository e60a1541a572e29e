package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// deadline is how long git may take to answer.
const deadline = 3 * time.Second

// Environ is this process's environment without what would point git at
// another repository, as it does inside a git hook.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}, name)
	})
}

// Run starts git in the work tree for a question that only reads, and returns
// its output. It takes no lock, starts no monitor and fetches nothing.
func (r Repo) Run(args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir = r.Root
	cmd.WaitDelay = time.Second
	cmd.Env = append(Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0")
	out, err := cmd.Output()
	var exit *exec.ExitError
	switch {
	case err == nil:
		return string(out), nil
	case ctx.Err() != nil:
		return "", fmt.Errorf("git %s gave no answer in %s", args[0], deadline)
	case errors.As(err, &exit):
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, strings.TrimSpace(string(exit.Stderr)))
	}
	return "", fmt.Errorf("git %s: %w", args[0], err)
}

// Change is a file that differs from HEAD.
type Change struct {
	Path      string // from the top of the work tree, with slashes
	Staged    bool   // the index differs from HEAD
	Untracked bool
}

// Status returns the uncommitted changes, under the given absolute paths if
// there are any. Ignored files are left out. It starts git.
func (r Repo) Status(paths ...string) ([]Change, error) {
	args := []string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--"}
	for _, path := range paths {
		args = append(args, ":(literal)"+path)
	}
	out, err := r.Run(args...)
	var changes []Change
	for line := range strings.SplitSeq(out, "\x00") {
		if len(line) > 3 {
			untracked := line[0] == '?'
			changes = append(changes, Change{line[3:], !untracked && line[0] != ' ', untracked})
		}
	}
	return changes, err
}

// RootCommit returns the first commit of HEAD's line of first parents, which
// names a project across its clones. It starts git, so keep the answer.
func (r Repo) RootCommit() (string, error) {
	out, err := r.Run("rev-list", "--first-parent", "--max-parents=0", "HEAD", "--")
	return strings.TrimSpace(out), err
}
