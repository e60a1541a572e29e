package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"bailiff/internal/sys/secret"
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

// Command is one run of git. Whatever it is asked, it takes no optional lock,
// starts no monitor and prompts for nothing.
type Command struct {
	Dir   string
	Stdin []byte
	Env   []string // added to Environ
}

// Output runs git until ctx ends, and returns what it printed, also when it fails.
func (c Command) Output(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir = c.Dir
	cmd.Env = slices.Concat(Environ(), []string{"GIT_TERMINAL_PROMPT=0"}, c.Env)
	cmd.WaitDelay = time.Second // for a helper, such as ssh, that outlives git and keeps its output open
	if c.Stdin != nil {
		cmd.Stdin = bytes.NewReader(c.Stdin)
	}
	out, err := cmd.Output()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return string(out), nil
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case exited:
		err = fmt.Errorf("%w: %s", err, secret.Note(string(exit.Stderr), 600))
	}
	return string(out), fmt.Errorf("git %s: %w", verb(args), err)
}

// verb is the subcommand among git's arguments.
func verb(args []string) string {
	for _, arg := range args {
		if !strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") {
			return arg
		}
	}
	return ""
}

// SaidNo reports the exit status with which git answers a question in the negative.
func SaidNo(err error) bool {
	exit, exited := errors.AsType[*exec.ExitError](err)
	return exited && exit.ExitCode() == 1
}

// Run asks git a question that only reads, in the work tree. It fetches nothing, and gives up at the deadline.
func (r Repo) Run(args ...string) (string, error) {
	out, err := r.Feed(nil, args...)
	if err != nil {
		return "", err
	}
	return out, nil
}

// Feed is Run with something on git's input. It returns what git printed also when it fails.
func (r Repo) Feed(input []byte, args ...string) (string, error) {
	ctx, cancel := context.WithTimeoutCause(context.Background(), deadline, fmt.Errorf("it gave no answer in %s", deadline))
	defer cancel()
	return Command{Dir: r.Root, Stdin: input, Env: []string{"GIT_NO_LAZY_FETCH=1"}}.Output(ctx, args...)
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
