package githooks

import (
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/session/entry"
	"bailiff/internal/shell"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/words"
)

// skip is one way in which a call would get past git's hooks.
type skip struct {
	how string
	act entry.Act // empty if it switches the hooks off for every act
	dir string
}

const (
	hooksPathKey = "core.hookspath"
	// switches are the variables with which hook managers are turned off, as patterns.
	switches = "HUSKY=0 HUSKY_SKIP_HOOKS=* SKIP=* PREK_SKIP=* LEFTHOOK=0 LEFTHOOK=false LEFTHOOK_EXCLUDE=* OVERCOMMIT_DISABLE=* " +
		"SKIP_SIMPLE_GIT_HOOKS=* SKIP_HOOKS=* SKIP_PRE_COMMIT=* SKIP_PRECOMMIT=* NO_VERIFY=* HK=0 HK_SKIP_STEPS=*"
	managers    words.Set = "pre-commit prek lefthook husky overcommit simple-git-hooks hk"
	hookNames   words.Set = "pre-commit prepare-commit-msg commit-msg pre-push"
	hookFolders words.Set = ".husky .githooks"
	commitVerbs words.Set = "commit merge am"
	// valueLetters are the short options of git commit whose value may follow in the same word.
	valueLetters = "mFCctSu"
)

func skipsIn(line string, effects *shell.Effects) (found []skip) {
	for _, c := range effects.Commands {
		if len(c.Args) == 0 || c.Remote != "" {
			continue
		}
		one := skip{dir: c.Dir}
		switch {
		case c.Program == "git":
			one.how, one.act = gitSkip(c, line)
		case managers.Has(c.Program) && strings.TrimLeft(c.Args[0], "-") == "uninstall":
			one.how = c.Program + " uninstall"
		}
		if one.how != "" {
			found = append(found, one)
		}
	}
	for _, w := range effects.Writes {
		if disables(w) {
			found = append(found, skip{how: "by changing " + plain.Line(filepath.Base(w.Path), 40), dir: filepath.Dir(w.Path)})
		}
	}
	return found
}

// gitSkip says how a git command would skip hooks, or returns "".
func gitSkip(c shell.Command, line string) (how string, act entry.Act) {
	verb, args := c.Args[0], c.Args[1:]
	switch {
	case verb == "commit-tree":
		return "git commit-tree", entry.ActCommit
	case verb == "config" && setsHooksPath(args):
		return "core.hooksPath", ""
	case verb == "push":
		act = entry.ActPush
	case commitVerbs.Has(verb):
		act = entry.ActCommit
	default:
		return "", ""
	}
	settings := slices.Concat(c.Env, c.GitSettings)
	for pattern := range strings.FieldsSeq(switches + " GIT_CONFIG_KEY_0=" + hooksPathKey + " GIT_CONFIG_PARAMETERS=" + hooksPathKey) {
		name, _, _ := strings.Cut(pattern, "=")
		if value, set := c.Variable(name); set {
			settings = append(settings, name+"="+value)
		}
		if slices.ContainsFunc(settings, func(setting string) bool { return plain.Wildcard(pattern, setting) }) {
			return name, act
		}
	}
	// A setting that git takes from a variable is only in the line itself.
	byVariable := strings.Contains(line, "--config-env") && namesHooksPath(line)
	if byVariable || slices.ContainsFunc(settings, namesHooksPath) {
		return "core.hooksPath", act
	}
	return noVerify(verb, args), act
}

func namesHooksPath(text string) bool { return strings.Contains(strings.ToLower(text), hooksPathKey) }

// noVerify returns the option that skips hooks, unless a later one takes it back. Git accepts any start of it that is not ambiguous.
func noVerify(verb string, args []string) (option string) {
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		arg := args[i]
		switch {
		case len(arg) >= len("--no-veri") && strings.HasPrefix("--no-verify", arg):
			option = "--no-verify"
		case arg == "--verify":
			option = ""
		case arg == "--message" || arg == "--file":
			i++
		case verb == "commit" && strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--"):
			flags := arg
			if at := strings.IndexAny(arg, valueLetters); at >= 0 {
				flags = arg[:at]
				if at == len(arg)-1 && arg[at] != 'S' && arg[at] != 'u' {
					i++
				}
			}
			if strings.Contains(flags, "n") {
				option = "-n"
			}
		}
	}
	return option
}

func setsHooksPath(args []string) bool {
	at := slices.IndexFunc(args, func(arg string) bool { return strings.EqualFold(arg, hooksPathKey) })
	unsets := slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(strings.TrimLeft(arg, "-"), "unset") })
	return at >= 0 && (at < len(args)-1 || unsets)
}

// disables reports whether a write takes a hook out of play. Editing one that the project tracks is ordinary work, which shows in a diff.
func disables(w shell.Write) bool {
	name, folder := filepath.Base(w.Path), filepath.Base(filepath.Dir(w.Path))
	takesAway := w.Delete || w.Kind == shell.Attributes
	switch {
	case name == "hooks" && folder == ".git", hookFolders.Has(name):
		return takesAway
	case !hookNames.Has(name):
		return false
	case folder == "hooks" && strings.Contains(filepath.ToSlash(w.Path), "/.git/"):
		return true
	}
	return takesAway && (hookFolders.Has(folder) || folder == "_" || folder == "hooks")
}
