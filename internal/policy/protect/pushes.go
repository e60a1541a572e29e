package protect

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/words"
)

// usualDefaults are taken for default branches where the repository does not say.
const usualDefaults words.Set = "main master trunk"

// pushes finds the pushes that drop commits which are not the pusher's to drop.
func (c *checker) pushes() {
	for _, p := range c.Effects.Publishes {
		dir := c.commandAt(p.Command).Dir
		if p.Act != shell.Push || !p.Force || c.isScratch(dir) && !strings.Contains(p.Place, ".") {
			continue
		}
		if p.Mirror {
			c.loseBy(p.Command, Remotes, "make "+shell.Show(p.Remote)+" a mirror of this repository, deleting every branch that is not here")
			continue
		}
		if len(p.Updates) == 0 && c.deletesListed(p.Command) {
			c.loseBy(p.Command, Remotes, "delete every branch that is listed from "+shell.Show(p.Remote)+", whoever's it is")
		}
		repo, found := git.Find(dir)
		if !found || c.Past || c.commandAt(p.Command).Remote != "" {
			repo = git.Repo{}
		}
		for _, update := range p.Updates {
			if would := c.judgeUpdate(repo, p, update); would != "" {
				c.lose(Loss{Protection: Remotes, Subject: p.Remote + "/" + update.Branch, Would: would, Command: p.Command,
					Advice: "Others may rely on those commits. Push to a new branch instead, or leave it to your user."})
			}
		}
	}
}

// deletesListed reports a push that deletes the branches which the line has listed from a remote, merged or not.
func (c *checker) deletesListed(command int) bool {
	const deleting, listing words.Set = "-d --delete", "-r --remotes ls-remote refs/remotes refs/remotes/origin"
	lists := func(earlier shell.Command) bool {
		return earlier.Program == "git" && listing.Any(earlier.Args) && !strings.Contains(earlier.Line(), "--merged")
	}
	push := c.commandAt(command)
	return deleting.Any(push.Args) && !shell.Known(strings.Join(push.Args, "")) && slices.ContainsFunc(c.Effects.Commands[:command], lists)
}

// judgeUpdate says what a push would do to one branch, or returns "" if it loses nothing. The zero repo cannot be read.
func (c *checker) judgeUpdate(repo git.Repo, p shell.Publish, update shell.RefUpdate) string {
	name := shell.Show(p.Remote + "/" + update.Branch)
	isDefault, theirs := usualDefaults.Has(update.Branch), ""
	if repo.Root != "" {
		isDefault = isDefault || repo.DefaultBranch(p.Remote) == update.Branch
		theirs = repo.Resolve("refs/remotes/" + p.Remote + "/" + update.Branch)
	}
	if update.Source == "" && isDefault {
		return "delete the default branch, " + name
	} else if update.Source != "" && !update.Force {
		return ""
	}
	dropped, err := droppedBy(repo, update.Source, theirs)
	unsure := err != nil || update.Source != "" && c.rewritesBefore(p.Command)
	switch others := dropped.byOthers; {
	case others > 0:
		return "drop " + plain.Count(others, "commit") + " by others from " + name
	case isDefault && dropped.all > 0:
		return "drop " + plain.Count(dropped.all, "commit") + " from " + name
	case isDefault && unsure:
		return "overwrite the history of the default branch, " + name
	case update.Source == "" || hasLease(c.commandAt(p.Command)):
	case isDefault:
		return "overwrite whatever has reached " + name + " since your last fetch"
	case c.wasRejected(repo, update.Branch):
		return "drop the commits on " + name + " for which the last push was rejected, and which were never fetched"
	}
	return ""
}

// hasLease reports a push that the remote turns down if it has commits that were never fetched. --force cancels that.
func hasLease(push shell.Command) bool {
	forces := func(arg string) bool { return fitsAny("--force -f -uf -fu +*", arg) }
	return strings.Contains(push.Line(), " --force-with-lease") && !slices.ContainsFunc(push.Args, forces)
}

// Rejection is a push that a remote turned down, because it has commits on these branches that were never fetched.
type Rejection struct {
	Branches []string
	At       time.Time
}

// RejectedBranches finds those branches in what git printed: " ! [rejected]  mine -> shared (fetch first)".
func RejectedBranches(output string) (branches []string) {
	for line := range strings.Lines(output) {
		_, target, _ := strings.Cut(line, " -> ")
		if branch, why, _ := strings.Cut(strings.TrimSpace(target), " "); why == "(fetch first)" || why == "(stale info)" {
			branches = append(branches, branch)
		}
	}
	return branches
}

// wasRejected reports whether the session has seen that a branch has unknown commits, and has not fetched since.
func (c *checker) wasRejected(repo git.Repo, branch string) bool {
	if c.Rejected == nil || repo.Root == "" {
		return false
	}
	last := c.Rejected()
	return slices.Contains(last.Branches, branch) && !files.Stat(filepath.Join(repo.Dir, "FETCH_HEAD")).Modified().After(last.At)
}

// rewritesBefore reports whether the line rewrites history before command, so that git's state now is not what is pushed.
func (c *checker) rewritesBefore(command int) bool {
	const rewriting words.Set = "reset rebase filter-branch filter-repo --amend --orphan update-ref init checkout switch branch fetch"
	return slices.ContainsFunc(c.Effects.Commands[:command], func(earlier shell.Command) bool {
		return earlier.Program == "git" && rewriting.Any(earlier.Args) || earlier.Program == "git-filter-repo" || earlier.Program == "bfg"
	})
}

var errUnseen = errors.New("what the remote has, or what is pushed, is not known")

// drop counts the commits that a push takes off a branch.
type drop struct{ all, byOthers int }

// droppedBy compares what the remote was last seen to have with what is pushed. With no source, the branch is deleted.
func droppedBy(repo git.Repo, source, theirs string) (d drop, err error) {
	if theirs == "" || !shell.Known(source) || strings.HasPrefix(source, "-") {
		return d, errUnseen
	}
	kept := []string{source}
	if source == "" {
		kept = []string{"--branches", "--remotes=*/HEAD", "--remotes=*/main", "--remotes=*/master"}
	}
	lost, err := authorships(repo, append([]string{theirs, "--not"}, kept...))
	if err != nil || len(lost) == 0 {
		return d, err
	}
	// A commit that was rebased or amended keeps its author and its author's date.
	rebased, _ := authorships(repo, append(kept, "--not", theirs)) // without them, every commit counts as dropped
	mine := ownAddresses(repo)
	for _, commit := range lost {
		author, _, _ := strings.Cut(commit, " ")
		if !slices.Contains(rebased, commit) && !slices.Contains(mine, author) {
			d.byOthers++
		}
	}
	d.all = len(lost)
	return d, nil
}

// authorships returns "address date" for each commit that the revisions select.
func authorships(repo git.Repo, revisions []string) ([]string, error) {
	out, err := repo.Run(slices.Concat([]string{"log", "--no-show-signature", "--max-count=1000", "--format=%ae %at"}, revisions, []string{"--"})...)
	if out == "" {
		return nil, err
	}
	return strings.Split(strings.ToLower(strings.TrimSpace(out)), "\n"), err
}

// ownAddresses returns the user's addresses: the configured one, and those that the reflog shows at work here.
func ownAddresses(repo git.Repo) []string {
	configured, _ := repo.Run("config", "user.email")                                                             // it may not be set
	used, _ := repo.Run("log", "--no-show-signature", "--walk-reflogs", "--max-count=50", "--format=%ge", "HEAD") // nor may there be a reflog
	return strings.Fields(strings.ToLower(configured + " " + used))
}
