package history

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/tree"
)

// Brought is the files that git changed during a call by moving to other commits.
type Brought map[string]bool

// Brought returns the paths that differ between the commits that the call moved across, but for
// those with staged work that the call may have discarded. It starts git if there are any moves.
func (c *Call) Brought() Brought { return moveDiffs{}.brought(c) }

// Explains reports whether a change is only from one commit's version of a file to another's.
func (b Brought) Explains(c tree.Change) bool {
	isGits := func(f tree.File) bool { return !f.Exists() || f.IsDir() || f.InGit }
	return b[c.Path] && isGits(c.Before) && isGits(c.After)
}

// newWorktrees returns the folders of the worktrees that some changes add, and git's entries for them.
func newWorktrees(changes []tree.Change) (dirs []string) {
	for _, c := range changes {
		isLink := filepath.Base(c.Path) == ".git" && !c.After.IsDir()
		isEntry := strings.HasSuffix(filepath.ToSlash(filepath.Dir(c.Path)), "/.git/worktrees")
		switch {
		case c.Before.Exists():
		case isLink:
			dirs = append(dirs, filepath.Dir(c.Path))
		case isEntry:
			dirs = append(dirs, c.Path)
		}
	}
	return dirs
}

// checkedOut reports whether a change is only git filling a new worktree, and no file that the call goes on to write there.
func (c *Call) checkedOut(worktrees []string, change tree.Change) bool {
	isWritten := !change.After.IsDir() && slices.Contains(c.Named, change.Path)
	return !isWritten && slices.ContainsFunc(worktrees, func(dir string) bool { return files.Inside(dir, change.Path) })
}

// moveDiffs remembers the names of the files that differ across each move.
type moveDiffs map[moveIn][]string

type moveIn struct {
	root string
	Move
}

func (m moveDiffs) brought(c *Call) Brought {
	m.learn(c)
	paths := Brought{}
	for _, r := range c.Repos {
		for _, move := range r.Moves {
			for _, name := range m[moveIn{r.Root, move}] {
				paths[filepath.Join(r.Root, name)] = true
			}
		}
		for _, staged := range r.Staged {
			delete(paths, staged.Path)
		}
	}
	return paths
}

// learn asks git about the calls' moves, with one process for each work tree. A long session has
// hundreds of moves, and they are all looked at again at the end of every turn.
func (m moveDiffs) learn(calls ...*Call) {
	unknown := map[string][]Move{}
	for _, c := range calls {
		for _, r := range c.Repos {
			for _, move := range r.Moves {
				_, isKnown := m[moveIn{r.Root, move}]
				if !isKnown && !slices.Contains(unknown[r.Root], move) {
					unknown[r.Root] = append(unknown[r.Root], move)
				}
			}
		}
	}
	for root, moves := range unknown {
		for len(moves) > 0 {
			moves = moves[m.ask(root, moves):]
		}
	}
}

// ask returns how many of the moves it has dealt with. Git gives up at a commit that it no longer has, and that move then explains nothing.
func (m moveDiffs) ask(root string, moves []Move) int {
	const divider = "//\n" // git prints back a line that names no commit, and no file's name has two slashes
	var question strings.Builder
	for _, move := range moves {
		question.WriteString(move.To + " " + move.From + "\n" + divider)
	}
	args := []string{"diff-tree", "--stdin", "--no-commit-id", "-r", "--name-only", "--no-renames", "-z"}
	out, err := git.Repo{Root: root}.Feed([]byte(question.String()), args...)
	answers := strings.Split(out, divider)
	if err != nil && !errors.As(err, new(*exec.ExitError)) {
		answers = append(answers, make([]string, len(moves))...) // git is absent or too slow, and asking again would not help
	}
	answers = answers[:min(len(answers), len(moves))]
	for i, answer := range answers {
		m[moveIn{root, moves[i]}] = strings.FieldsFunc(answer, func(r rune) bool { return r == 0 })
	}
	return len(answers)
}
