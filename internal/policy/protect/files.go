package protect

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/words"
	"bailiff/internal/tree/history"
)

// files finds the deletions that undo could not reverse. All others are saved, and run.
func (c *checker) files() {
	c.findDumped()
	var rest []shell.Write // judged together, by their size
	deleted := map[string]bool{}
	for _, w := range c.Effects.Writes {
		if w.Delete && w.Tree && !w.Some && c.destroys(w) {
			if deleted[w.Real] {
				continue // a loop may name one folder thousands of times, and it weighs no more for that
			}
			deleted[w.Real] = true
		}
		if would, final := c.finalWrite(w); final {
			c.loseFile(w, would)
		} else if !c.Past && (c.destroys(w) || c.echoesOverLarge(w)) && shell.Known(w.Real) && !c.isScratch(w.Real) && !isInstalled(w.Real) {
			rest = append(rest, w)
		}
	}
	c.unsetVariables()
	c.emptiesFolder()
	c.tooBig(rest)
	c.nowhereToSave(rest)
	c.remoteFiles()
	c.prunes()
}

func (c *checker) loseFile(w shell.Write, would string) {
	if via := c.commandAt(w.Command).Via; via != "" {
		would += " (through " + via + ")"
	}
	c.lose(Loss{Protection: Files, Subject: w.Real, Would: would, Command: w.Command})
}

// destroys reports whether a write throws content away. A move does not, and a build's output is made to be replaced.
func (c *checker) destroys(w shell.Write) bool {
	if w.Temporary || w.Possible || w.Command >= 0 && c.rehearses(w.Command) {
		return false
	}
	program := c.commandAt(w.Command).Program
	if !w.Delete {
		return w.Kind == shell.Modify && !w.Append && (program == "" || program == "truncate" || program == "shred")
	}
	moves := program == "mv" || program == "git" && slices.Contains(c.commandAt(w.Command).Args, "mv")
	return !moves || slices.Contains(c.dumped, w.Command)
}

// echoesOverLarge reports a few words that replace a file which may be too large to save: echo x > disk.img.
func (c *checker) echoesOverLarge(w shell.Write) bool {
	const printers words.Set = "echo printf true :"
	replaces := w.Kind == shell.Modify && !w.Append && !w.Temporary && printers.Has(c.commandAt(w.Command).Program)
	return replaces && files.Stat(w.Real).Size > c.Store.Limits.File
}

// findDumped finds the moves that are deletions in two steps: mv .git /tmp/old && rm -rf /tmp/old.
func (c *checker) findDumped() {
	const most = 50
	for i, command := range c.Effects.Commands[:min(len(c.Effects.Commands), most)] {
		if command.Program != "mv" || len(command.Args) == 0 {
			continue
		}
		target := absolute(command.Dir, command.Args[len(command.Args)-1])
		deletes := func(w shell.Write) bool {
			return w.Command > i && w.Delete && w.Tree && !w.Some && c.commandAt(w.Command).Program == "rm" && files.Inside(w.Path, target)
		}
		if slices.ContainsFunc(c.Effects.Writes, deletes) && !c.movesAgain(i, target) {
			c.dumped = append(c.dumped, i)
		}
	}
}

// movesAgain reports whether something in path is moved or copied elsewhere after command i.
func (c *checker) movesAgain(i int, path string) bool {
	return slices.ContainsFunc(c.Effects.Commands[i+1:], func(later shell.Command) bool {
		inPath := func(arg string) bool { return files.Inside(path, absolute(later.Dir, arg)) }
		return fitsAny("mv cp rsync", later.Program) && slices.ContainsFunc(later.Args, inPath)
	})
}

// finalWrite judges a write by its place alone.
func (c *checker) finalWrite(w shell.Write) (would string, final bool) {
	path, everything := emptied(w.Real)
	switch {
	case isDisk(w.Real) && w.Kind == shell.Modify:
		return "overwrite the disk " + shell.Show(w.Real), true
	case w.Kind == shell.Attributes && w.Tree && !w.Some:
		what, is := vital(path, c.Home)
		_, isPart := files.Below(c.Home, filepath.Dir(path))
		return "change the owner or the permissions of " + what, is && !isPart && !files.Inside(c.Project, path)
	case !w.Delete || !c.destroys(w):
		return "", false
	}
	if repo, is := c.historyAt(path); is && !w.Some {
		return "delete the git history of " + c.show(repo), true
	}
	if w.Some {
		return c.finalSearch(w)
	} else if !w.Tree {
		return "", false
	}
	for _, spelling := range [...]string{w.Path, w.Real} {
		folder, _ := emptied(spelling)
		if what, is := vital(folder, c.Home); is && (folder != c.Project || folder == c.Home) && !c.isNobodys(folder) {
			return "delete " + what, true
		}
	}
	keepsRoot := everything && path == c.Project
	if files.Inside(path, c.Project) && !keepsRoot && !c.isSpareWorktree(w, path) {
		return "delete the whole project, " + c.show(c.Project), true
	}
	return c.unpushed(path)
}

// isNobodys reports a path that only looks like another user's home or a mounted disk, as nothing is there.
func (c *checker) isNobodys(path string) bool {
	return !c.Past && isOthersRoot(fold(path)) && !files.Inside(path, c.Home) && !files.Lstat(path).Exists()
}

// isSpareWorktree reports a project that is a linked work tree, whose history is kept elsewhere.
func (c *checker) isSpareWorktree(w shell.Write, path string) bool {
	if path != c.Project {
		return false
	}
	pointer := files.Lstat(filepath.Join(path, ".git"))
	return c.commandAt(w.Command).Program == "git" || !c.Past && pointer.Exists() && !pointer.Dir
}

// historyAt returns the repository whose history is lost with path, which is a git folder or a vital part of one.
func (c *checker) historyAt(path string) (root string, is bool) {
	root, part, found := strings.Cut(filepath.ToSlash(path)+"/", "/.git/")
	root, part = filepath.FromSlash(root), strings.TrimSuffix(part, "/")
	inObjects := strings.HasPrefix(part, "objects/") && !strings.Contains(part, "tmp") && !strings.HasPrefix(part, "objects/info") &&
		!strings.HasSuffix(part, ".lock")
	if !found || part != "" && !historyParts.Has(part) && !inObjects {
		return "", false
	}
	if files.Inside(root, c.Project) {
		return root, c.Past || files.Lstat(path).Exists()
	}
	_, is = c.unpushed(root)
	return root, is
}

// unpushed reports a repository at root with commits that no remote has. A fresh clone has none, and can be fetched again.
func (c *checker) unpushed(root string) (would string, is bool) {
	dir := filepath.Join(root, ".git")
	if c.Past || c.isScratch(root) || !files.Lstat(dir).Dir {
		return "", false
	}
	repo := git.Repo{Root: root, Dir: dir, Common: dir}
	out, _ := repo.Run("rev-list", "--count", "--branches", "--not", "--remotes") // what is no repository has none
	count, _ := strconv.Atoi(strings.TrimSpace(out))
	return "delete the repository " + c.show(root) + ", with " + plain.Count(count, "commit") + " that no remote has", count > 0
}

// unsetVariables finds a deletion that an empty variable would turn on something vital: rm -rf "$BUILD_DIR"/*.
func (c *checker) unsetVariables() {
	for _, w := range c.Effects.IfUnset {
		path, _ := emptied(w.Path)
		what, is := vital(path, c.Home)
		if !is || !w.Delete || !w.Tree || os.Getenv(w.Variable) != "" {
			continue
		}
		c.lose(Loss{
			Protection: Files, Subject: w.Path, Command: w.Command,
			Would:  "delete " + what + " if $" + w.Variable + " is not set, and nothing here sets it",
			Advice: "Spell the path out, set the variable in the same command, or write ${" + w.Variable + ":?}.",
		})
	}
}

// wrappedRemoval finds "rm -r" of a vital folder among the arguments of a program that we do not know, which may well run it.
func (c *checker) wrappedRemoval(i int) {
	command := c.Effects.Commands[i]
	at := slices.Index(command.Args, "rm")
	if at < 0 || command.Remote != "" || !slices.ContainsFunc(command.Args[at:], func(arg string) bool { return fitsAny("-r* -R* -fr -fR", arg) }) {
		return
	}
	for _, arg := range command.Args[at:] {
		path, _ := emptied(arg)
		if what, is := vital(filepath.Clean(path), c.Home); is {
			c.loseBy(i, Files, "delete "+what+" if "+quote(command.Program)+" runs its arguments")
		}
	}
}

// emptiesFolder finds a pattern such as ~/* that the shell has turned into most of a vital folder's entries.
func (c *checker) emptiesFolder() {
	if c.Past || !strings.Contains(c.Call.Command, "*") && len(c.Effects.Writes) < 3 {
		return
	}
	deleted := map[string]int{}
	for _, w := range c.Effects.Writes {
		folder := filepath.Dir(w.Real)
		if !w.Delete || !w.Tree || w.Some || !c.destroys(w) || folder == c.Project && folder != c.Home {
			continue
		}
		deleted[folder]++
		what, is := vital(folder, c.Home)
		if is && c.namesAll(folder, deleted[folder]) {
			w.Real = folder
			c.loseFile(w, "delete most or all of "+strings.TrimPrefix(what, "all of "))
		}
	}
}

// namesAll reports whether a number of deletions has just come to half of a folder's visible entries.
func (c *checker) namesAll(folder string, deleted int) bool {
	if deleted < 3 && !strings.Contains(c.Call.Command, "/*") && !strings.Contains(c.Call.Command, " *") {
		return false
	}
	entries, _ := os.ReadDir(folder) // then any number is most of them
	visible := slices.DeleteFunc(entries, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), ".") })
	return 2*deleted >= len(visible)
}

// remoteFiles finds the folders that are deleted on another machine or in a container, where nothing is saved.
func (c *checker) remoteFiles() {
	for _, w := range c.Effects.RemoteWrites {
		path, _ := emptied(w.Path)
		_, isVital := vital(path, shell.RemoteHome)
		if w.Command < 0 || !c.isFinalThere(w, isVital) || c.inFreshContainer(w.Command) {
			continue
		}
		if (isVital || !rebuiltNames.Any(wordsOf(path))) && !c.onTestData(w.Command, nil) {
			c.loseBy(w.Command, Files, "destroy "+shell.Show(strings.Replace(filepath.ToSlash(w.Path), shell.RemoteHome, "~", 1)))
		}
	}
}

// isFinalThere tells a loss on another machine from the removal of a file or two.
func (c *checker) isFinalThere(w shell.Write, isVital bool) bool {
	const dataEndings words.Set = ".dump .sql .db .sqlite .sqlite3 .rdb"
	switch command := c.commandAt(w.Command); {
	case !w.Delete || !c.destroys(w):
		return isDisk(w.Path) && w.Kind == shell.Modify
	case command.Program == "rsync" && command.Via != "":
		return isVital // the project's own script mirrors a folder at every deploy
	case w.Some:
		return w.Covers(filepath.Join(w.Path, "any file"))
	}
	return w.Tree || dataEndings.Has(filepath.Ext(strings.TrimSuffix(w.Path, ".gz")))
}

// inFreshContainer reports a command that "docker run" starts, in a container that holds nothing yet.
func (c *checker) inFreshContainer(i int) bool {
	for c.commandAt(i).Remote != "" {
		i = c.commandAt(i).Parent
	}
	runner := c.commandAt(i)
	mounts := func(arg string) bool { return fitsAny("-v --volume* --mount*", arg) }
	return runner.Program != "ssh" && len(runner.Args) > 0 && runner.Args[0] == "run" && !slices.ContainsFunc(runner.Args, mounts)
}

// prunes finds a call that throws away git's unreachable objects at once, when the reflog or an undo still needs them.
func (c *checker) prunes() {
	expired := false
	for i, command := range c.Effects.Commands {
		if command.Program != "git" || len(command.Args) == 0 || c.isScratch(command.Dir) || c.rehearses(i) {
			continue
		}
		atOnce := slices.ContainsFunc(command.Args, func(arg string) bool { return fitsAny("--*=now --*=all --*=0* now", arg) })
		switch verb := command.Args[0]; {
		case verb == "filter-repo" && slices.Contains(command.Args, "--force"): // without that it runs only in a fresh clone
			c.loseBy(i, Files, "rewrite the history and throw the old commits away for good, with "+quote(command.Line()))
		case verb == "reflog" && atOnce:
			expired = true
		case verb == "gc" && atOnce, verb == "prune" && !slices.Contains(command.Args, "-n"):
			repo, found := git.Find(command.Dir)
			if expired || found && !c.Past && history.NeedsGit(c.Store, repo.Root) > 0 {
				c.loseBy(i, Files, "throw away for good the commits and files that git keeps for undoing, with "+quote(command.Line()))
			}
		}
	}
}
