package verdict

import (
	"slices"
	"strings"

	"bailiff/internal/core/home"
	"bailiff/internal/core/rule"
	"bailiff/internal/core/shell"
)

// operatorCommands are the commands of `bailiff` that loosen or remove something, as no-run patterns.
var operatorCommands = []string{
	"allow", "pause", "uninstall", "prune", "join", "leave", "ui", "update", "carry", "hook",
	"init --observe*", "rules shadow", "rules ignore",
	"matter judge", "matter dismiss",
	"clerk", "court",
	"ledger init", "ledger key add", "ledger key revoke", "ledger instruct", "ledger decline", "ledger withdraw", "ledger approve", "ledger repair", "ledger amend", "ledger wish",
	"assize init", "assize sit", "assize window", "assize veto", "assize promote", "assize stop", "assize resume",
}

// operatorFree are the exceptions to operatorCommands, which only read.
var operatorFree = []string{"clerk status", "update --check"}

// OperatorOnly reports whether the arguments to `bailiff` make a command that an agent may not run.
func OperatorOnly(args []string) bool {
	is := func(pattern string) bool { return rule.Runs(home.Program+" "+pattern, home.Program, args) }
	asksHelp := len(args) > 0 && (args[len(args)-1] == "--help" || args[len(args)-1] == "-h") && !slices.Contains(args, "--") &&
		!slices.ContainsFunc(args[:len(args)-1], func(arg string) bool { return strings.HasPrefix(arg, "-") })
	return !asksHelp && slices.ContainsFunc(operatorCommands, is) && !slices.ContainsFunc(operatorFree, is)
}

// launcherSwitches are the launchers' own commands that turn our hooks off.
var launcherSwitches = []string{
	"claude config set *disableAllHooks*", "claude plugin disable bailiff*", "claude plugin uninstall bailiff*",
	"codex features disable *hooks", "gemini hooks disable*", "gemini extensions disable bailiff", "gemini extensions uninstall bailiff",
}

// IsOperatorCommand reports whether r is the floor's rule over what only the operator runs. No code lifts it.
func IsOperatorCommand(r rule.Rule) bool {
	return r.Kind == rule.Protect && r.Command() == aboutCommands
}

func (j *judge) operatorCommands() {
	for _, c := range j.Effects.Commands {
		switch c.Program {
		case home.Program:
			if !OperatorOnly(c.Args) {
				continue
			}
		case home.HookProgram:
		case "claude", "codex", "gemini", "tmux", "screen":
			if runsAny(launcherSwitches, c) {
				j.breach(Protection("hooks"), "switch off Bailiff's hooks with "+spell(c), "")
				return
			}
			if !typesAllow(c) {
				continue
			}
		default:
			continue
		}
		j.breach(Protection(aboutCommands), "run "+spell(c), "")
		return
	}
}

// typesAllow reports whether a command would give a launcher `bailiff allow` as its prompt.
func typesAllow(c shell.Command) bool {
	for i, text := range append(slices.Clone(c.Args), c.Stdin) {
		words := strings.Fields(strings.ToLower(strings.Trim(text, " \n`'\"")))
		if len(words) == 1 && i+1 < len(c.Args) {
			words = append(words, c.Args[i+1])
		}
		if len(words) >= 2 && words[0] == home.Program && (words[1] == "allow" || strings.HasSuffix(words[1], "once")) {
			return true
		}
	}
	return false
}
