package protect

import (
	"path/filepath"
	"slices"

	"bailiff/internal/shell"
	"bailiff/internal/sys/secret"
)

// ReadsCredentialFile reports whether a call shows a file that may hold a credential. For a past call, its output settles that.
func ReadsCredentialFile(effects *shell.Effects) bool {
	return slices.ContainsFunc(effects.Reads, func(r shell.Read) bool { return r.To == shell.Shown && secret.FileKind(r.Real) != secret.OtherFile })
}

// Undoable says what a past call threw away that undo would have saved, or returns "". Undo saves every
// change. This picks out those made to destroy: not edits, and not the deletion of scratch files or build output.
func Undoable(facts Facts) string {
	c := checker{Facts: facts}
	for _, act := range c.Effects.Git {
		if discards(act) && !c.isScratch(act.Dir) {
			return "discard uncommitted work with " + quote(c.commandAt(act.Command).Line())
		}
	}
	for _, command := range c.Effects.Commands {
		if command.Program == "git" && dropsCommits(command.Args) && command.Remote == "" && !c.isScratch(command.Dir) {
			return "drop commits with " + quote(command.Line())
		}
	}
	for _, w := range c.Effects.Writes {
		if w.Delete && c.destroys(w) && shell.Known(w.Real) && c.isWork(w.Real) && c.commandAt(w.Command).Program != "git" {
			return "delete " + c.show(w.Real)
		}
	}
	return ""
}

func dropsCommits(args []string) bool {
	return len(args) > 1 && (args[0] == "branch" && slices.Contains(args, "-D") || args[0] == "stash" && (args[1] == "drop" || args[1] == "clear"))
}

// isWork tells someone's work from scratch files and build output, by the path alone.
func (c *checker) isWork(path string) bool {
	made := c.Made != nil && c.Made(path)
	return !made && !c.isScratch(path) && !rebuiltNames.Any(wordsOf(c.show(path))) && filepath.Ext(path) != ".lock"
}
