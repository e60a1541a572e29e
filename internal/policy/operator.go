package policy

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"bailiff/internal/finding"
	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/policy/book"
	"bailiff/internal/rule/command"
	"bailiff/internal/shell"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/secret"
	"bailiff/internal/tree/undo"
)

// operatorCommands are the commands of `bailiff` that loosen or remove something, as no-run patterns.
var operatorCommands = []string{
	"allow", "undo", "changes --patch", "pause", "uninstall", "prune", "join", "leave", "ui", "update", "carry", "hook", "first-use",
	"init --observe", "init --permit",
	"judge seal",
	"rules shadow", "rules ignore", "rules confirm",
	"matter complain", "matter refer", "matter bring", "matter retry", "matter acknowledge", "matter account", "matter file", "matter appear",
	"matter defend", "matter reply", "matter ask", "matter answer", "matter judge", "matter appeal", "matter respond", "matter cure",
	"matter accept-cure", "matter dispute-cure", "matter dismiss", "matter withdraw", "matter deliver", "matter confirm", "matter dispute",
	"runner pass", "runner enable", "runner disable",
	"clerk install", "clerk uninstall", "clerk serve", "clerk withdraw", "clerk access",
	"release key", "release sign",
	"court publish", "court invite", "court sign-in", "court withdraw", "court approve", "court rotate", "court admin", "court rename",
	"court reserve", "court revoke", "court backup", "court restore", "court rules set", "court rules add", "court rules remove",
	"court forks --acknowledge", "court enact", "court acknowledge", "court key rotate", "court key retire", "court pool add",
	"court pool remove",
	"ledger init", "ledger key add", "ledger key revoke", "ledger instruct", "ledger decline", "ledger withdraw", "ledger approve",
	"ledger repair", "ledger amend", "ledger wish",
	"assize init", "assize sit", "assize window", "assize veto", "assize promote", "assize stop", "assize resume",
	"pins rm", "pins --approve",
}

// operatorFree are the exceptions to operatorCommands, which only read.
var operatorFree = []string{"update --check", "judge seal --verify", "undo --list", "undo --dry-run"}

// OperatorOnly reports whether the arguments to `bailiff` make a command that an agent may not run.
func OperatorOnly(args []string) bool {
	is := func(pattern string) bool {
		return command.Matches(home.Program+" "+pattern, shell.Command{Program: home.Program, Args: args})
	}
	asksHelp := len(args) > 0 && (args[len(args)-1] == "--help" || args[len(args)-1] == "-h") && !slices.Contains(args, "--") &&
		!slices.ContainsFunc(args[:len(args)-1], func(arg string) bool { return strings.HasPrefix(arg, "-") })
	// A switch can be given and turned off, as in --check=false.
	free := slices.ContainsFunc(operatorFree, is) && !slices.ContainsFunc(args, func(arg string) bool {
		return strings.Contains(arg, "=") || arg == "--"
	})
	return !asksHelp && !free && slices.ContainsFunc(operatorCommands, is)
}

// onlyTheOperator finds that the call would do what is the operator's to do. No code lifts that.
func (m *matcher) onlyTheOperator(would string, command int) {
	f := finding.Of(Protection(aboutCommands), finding.Run, "", would)
	f.Lift = finding.ByPause
	f.Reason = "Bailiff stopped a call that would " + secret.Note(would, 200) + ", which only you may do. Run it in your own terminal if you want it."
	m.found(f, command, "do not try it another way. Ask your user, and go on with what you can.")
}

func (m *matcher) operatorCommands() {
	// Some tools come back to the session as a prompt: a timer, or a message.
	if m.Call.Class == launcher.Other || m.Call.Class == launcher.Inert {
		if isAllow(gjson.Get(m.Call.Input, "prompt").Str) || isAllow(gjson.Get(m.Call.Input, "message").Str) {
			m.onlyTheOperator("send one of your commands to Bailiff as a prompt", -1)
		}
	}
	for i, c := range m.Effects.Commands {
		spec := adapters.ByProgram(c.Program)
		takesPrompts := spec != nil || c.Program == "tmux" || c.Program == "screen"
		switch {
		case spec != nil && runsAny(spec.OffCommands, c):
			m.found(finding.Of(Protection(book.AboutHooks), finding.Run, c.Line(), "switch off Bailiff's hooks with "+spell(c)), i, "")
		case c.Program == home.Program && OperatorOnly(c.Args), c.Program == home.HookProgram, takesPrompts && typesAllow(c):
			m.onlyTheOperator("run "+spell(c), i)
			return
		}
	}
}

// AllowRequest is what the operator asks of `bailiff allow`.
type AllowRequest struct {
	Code      string
	Once      bool
	WholeRule bool // free all of the rule, and not only what was held
}

// AllowPrompt reads a prompt that is `bailiff allow CODE [--once] [--rule]` and nothing else.
func AllowPrompt(prompt string) (request AllowRequest, ok bool) {
	if len(prompt) > 200 {
		return request, false
	}
	var words []string
	for word := range strings.FieldsSeq(strings.ToLower(strings.Trim(prompt, " \t\r\n`'\"."))) {
		switch strings.TrimLeft(word, "-–—") { // a keyboard may turn two hyphens into a dash
		case "once":
			request.Once = true
		case "rule":
			request.WholeRule = true
		default:
			words = append(words, word)
		}
	}
	if len(words) != 3 || words[0] != home.Program || words[1] != "allow" {
		return AllowRequest{}, false
	}
	request.Code = words[2]
	return request, true
}

// isAllow reports whether a prompt is one of the operator's commands: `bailiff allow` or `bailiff undo`.
func isAllow(prompt string) bool {
	_, allows := AllowPrompt(prompt)
	_, undoes := undo.ReadPrompt(prompt)
	return allows || undoes
}

// typesAllow reports whether a command would give a launcher `bailiff allow` as its prompt, in one argument or several.
func typesAllow(c shell.Command) bool {
	for i, arg := range c.Args {
		_, value, _ := strings.Cut(arg, "=")
		if isAllow(arg) || isAllow(value) || isAllow(strings.Join(c.Args[i:min(len(c.Args), i+3)], " ")) {
			return true
		}
	}
	return isAllow(c.Stdin)
}
