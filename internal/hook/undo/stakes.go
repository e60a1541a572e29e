package undo

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/session"
	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/words"
	"bailiff/internal/tree"
	"bailiff/internal/tree/history"
)

const (
	maxLooks  = 4      // trees that one call is looked for in
	maxNamed  = 50     // writes beyond which a look at the tree costs less than saving each
	maxUnseen = 10_000 // paths that are saved one by one. The protections ask before more are deleted
)

// stakes are what a call could change.
type stakes struct {
	isOpaque bool
	dirs     []string // each stands for the whole tree that it is in
	writes   []shell.Write
	discards []shell.GitAct
	repos    []repoStake
	outward  []string
}

type repoStake struct {
	root string
	care history.Care
}

func (at *stakes) isEmpty() bool {
	return len(at.dirs)+len(at.writes)+len(at.repos)+len(at.outward) == 0
}

func stakesOf(s *session.Step) (at stakes) {
	effects := s.Effects
	at.isOpaque = len(effects.Opaque) > 0
	if at.isOpaque {
		at.lookIn(s, s.Event.Call.Dir)
		if len(at.dirs) == 0 {
			at.lookIn(s, s.Project)
		}
	}
	for _, c := range effects.Commands {
		if c.Remote != "" {
			continue
		}
		if c.Program == "git" && len(c.Args) > 0 {
			at.git(s, c)
		}
		if slices.ContainsFunc(effects.Opaque, func(name string) bool { return strings.HasPrefix(name, c.Program) }) {
			at.lookIn(s, c.Dir)
			if mayRunGit(c) {
				at.mind(realDir(s, c.Dir), history.Care{Refs: true, Tags: true, Index: true})
			}
		}
	}
	for _, act := range effects.Git {
		if act.Kind == shell.GitReset || act.Kind == shell.GitCheckout || act.Kind == shell.GitStash || act.Kind == shell.GitClean {
			at.discards = append(at.discards, act)
			at.lookIn(s, act.Dir)
			at.mind(realDir(s, act.Dir), history.Care{Refs: act.Kind != shell.GitClean, Index: act.Kind != shell.GitClean})
		}
	}
	for _, w := range effects.Writes {
		at.write(s, w, len(effects.Writes) > maxNamed)
		if w.Delete && w.Command >= 0 && effects.Commands[w.Command].Program == "git" {
			at.worktree(w.Real)
		}
	}
	for _, dir := range at.dirs {
		at.mind(dir, history.Care{}) // so that what git brings in is known
	}
	for _, publish := range effects.Publishes {
		if text := outwardText(publish); !slices.Contains(at.outward, text) {
			at.outward = append(at.outward, text)
		}
	}
	return at
}

// mayRunGit reports a program that we cannot see into, and that is handed a git command.
func mayRunGit(c shell.Command) bool {
	isGit := func(text string) bool { return text == "git" || strings.HasPrefix(text, "git ") }
	return !c.Wrapper && (slices.ContainsFunc(c.Args, isGit) || isGit(c.Stdin))
}

// worktree adds git's own record of a linked work tree, with its index, which is removed along with the folder.
func (at *stakes) worktree(path string) {
	if !files.Lstat(filepath.Join(path, ".git")).Exists() {
		return
	}
	if repo, ok := git.Find(path); ok && repo.Dir != repo.Common {
		at.writes = append(at.writes, shell.Write{Real: files.Real(repo.Dir), Kind: shell.Remove, Delete: true, Tree: true})
	}
}

func outwardText(p shell.Publish) string {
	if p.Place == "" {
		return "a " + string(p.Act)
	}
	return "a " + string(p.Act) + " (" + plain.Line(shell.Show(p.Place), 100) + ")"
}

func (at *stakes) write(s *session.Step, w shell.Write, isOneOfMany bool) {
	if w.Temporary || w.Real == "" || !shell.Known(w.Real) {
		return
	}
	at.writes = append(at.writes, w)
	// A look is quicker than a fresh walk, and copies nothing that git has.
	isFolder := w.Tree || w.Kind == shell.Attributes && files.Lstat(w.Real).Dir
	if (w.Some || isOneOfMany || isFolder && !w.Delete) && files.Inside(s.Project, w.Real) {
		dir := w.Real
		if !files.Lstat(dir).Dir {
			dir = filepath.Dir(dir)
		}
		at.lookIn(s, tree.RootOf(dir, s.Project))
	}
}

// realDir resolves a folder's links, so that no file is saved under two names. The project's own has none.
func realDir(s *session.Step, dir string) string {
	if dir == s.Project || !filepath.IsAbs(dir) {
		return dir
	}
	return files.Real(dir)
}

// lookIn adds a folder that the call works in, unless it is the system's.
func (at *stakes) lookIn(s *session.Step, dir string) {
	if dir == "" || !shell.Known(dir) || len(at.dirs) >= maxLooks {
		return
	}
	dir = realDir(s, dir)
	if slices.Contains(at.dirs, dir) || files.Inside(string(s.Home), dir) {
		return
	}
	if !files.Inside(s.Project, dir) && !files.Inside(s.Home.User(), dir) {
		if _, inGit := git.Find(dir); !inGit {
			return
		}
	}
	at.dirs = append(at.dirs, dir)
}

// The verbs of git that bring files from commits, that can drop or move back a ref, and that can discard what is staged.
const (
	bringingVerbs  words.Set = "checkout switch reset stash merge pull rebase cherry-pick revert am submodule rm mv"
	rewritingVerbs words.Set = "checkout switch reset stash pull rebase update-ref filter-branch filter-repo"
	unstagingVerbs words.Set = "reset restore rm read-tree"
	erasingWords   words.Set = "delete expire drop" // after "git reflog"
	readingWords   words.Set = "list show status --help -h"
)

// dropsRef reports whether an argument of `git branch` or `git tag` may delete, move or replace one.
func dropsRef(arg string) bool {
	if long, ok := strings.CutPrefix(arg, "--"); ok {
		return long != "" && slices.ContainsFunc([]string{"delete", "force", "move"}, func(name string) bool { return strings.HasPrefix(name, long) })
	}
	return strings.HasPrefix(arg, "-") && strings.ContainsAny(arg, "dDfmMC")
}

// git adds what a git command puts at stake. The shell reader leaves out git's own folder, and what it brings from commits.
func (at *stakes) git(s *session.Step, c shell.Command) {
	verb, args := c.Args[0], c.Args[1:]
	if len(args) > 0 && readingWords.Has(args[0]) {
		return
	}
	drops := (verb == "branch" || verb == "tag") && slices.ContainsFunc(args, dropsRef) || verb == "commit" && slices.Contains(args, "--amend")
	care := history.Care{
		Refs:  drops || rewritingVerbs.Has(verb),
		Tags:  drops && verb == "tag",
		Index: unstagingVerbs.Has(verb) || slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--ab") }),
	}
	if verb == "reflog" && erasingWords.Any(args) {
		if repo, ok := git.Find(c.Dir); ok {
			stashes := filepath.Join(repo.Common, "logs", "refs", "stash") // the list of stashes is a log too
			at.writes = append(at.writes, shell.Write{Real: files.Real(filepath.Join(repo.Dir, "logs", "HEAD"))}, shell.Write{Real: files.Real(stashes)})
		}
	}
	if bringingVerbs.Has(verb) {
		at.lookIn(s, c.Dir)
	}
	if care != (history.Care{}) || verb == "commit" {
		at.mind(realDir(s, c.Dir), care)
	}
}

// mind adds the repository that a folder is in.
func (at *stakes) mind(dir string, care history.Care) {
	repo, ok := git.Find(dir)
	if !ok {
		return
	}
	i := slices.IndexFunc(at.repos, func(r repoStake) bool { return r.root == repo.Root })
	if i < 0 {
		at.repos = append(at.repos, repoStake{repo.Root, care})
		return
	}
	had := &at.repos[i].care
	had.Refs, had.Tags, had.Index = had.Refs || care.Refs, had.Tags || care.Tags, had.Index || care.Index
}

// isScratch reports whether a path is a temporary file that is no part of the project.
func isScratch(s *session.Step, path string) bool {
	if files.Inside(s.Project, path) || files.Inside(s.Home.User(), path) {
		return false
	}
	return slices.ContainsFunc([]string{filepath.Clean(os.TempDir()), "/tmp", "/var/tmp", "/private/tmp", "/private/var/folders"},
		func(dir string) bool { return files.Inside(dir, path) })
}
