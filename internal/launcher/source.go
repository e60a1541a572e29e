package launcher

import (
	"strings"

	"bailiff/internal/launcher/jsonl"
	"bailiff/internal/sys/plain"
)

// Source is a place where our hooks can be registered. Several at once make a set.
type Source uint8

// The sources.
const (
	FromUser    Source = 1 << iota // the profile's HooksFile, which `bailiff init` writes
	FromManaged                    // an administrator's settings
	FromPlugin                     // our plugin for the launcher
	FromProject                    // a file that is committed to the repository
)

// SourceVariable tells apart the registrations that start one and the same program.
const SourceVariable = "BAILIFF_HOOKS"

// Managed is where an administrator registers hooks for every user of a machine.
type Managed struct {
	Linux, Mac, Windows string // the folder on each system
	File                string // within it. It has the launcher's Layout, or for a Script a list named plugin
	// Firm says that no setting of a user or a project switches these hooks off.
	Firm bool
	// Switch, if set, is a TOML file in the folder. The hooks are only Firm while it sets features.hooks to true.
	Switch string
}

// Folder is the one for this system.
func (m Managed) Folder(on Machine) string { return on.SystemFolder(m.Linux, m.Mac, m.Windows) }

// Plugin is our plugin, as a profile has it. It is zero if the plugin is not installed.
type Plugin struct {
	Hooks  string   // the file that registers its hooks
	Env    []string // what the launcher sets for them
	Absent Obstacle // why it is not loaded in the current folder; zero if it is
}

const (
	// The home's own hook is the one that is kept up to date, and is the quickest to start.
	homeHook = "~/.bailiff/bin/" + hookProgram
	absent   = "This project asks for Bailiff, which is not installed here, so this session is not guarded."
)

// InProject returns the launcher as it is wired in its ProjectHooks. The commands
// there name no machine's paths, and do no harm to a colleague who has no Bailiff.
func (s *Spec) InProject() *Spec {
	return s.withLines(func(hook Hook) lines {
		arguments := s.arguments(hook)
		posix := s.homeHookOr("project", hook) + "elif command -v bailiff >/dev/null; then exec bailiff hook" + arguments + "; "
		// It names no variable with a "$", since some launchers fill those in themselves.
		powerShell := "Set-Item env:" + SourceVariable + " project; if (Get-Command " + homeHook + " -ea 0) { " + homeHook + arguments + " } " +
			"elseif (Get-Command bailiff -ea 0) { bailiff hook" + arguments + " } "
		if hook != s.Hooks[0] {
			return lines{posix + "fi", powerShell + "else { exit 0 }"}
		}
		answer := strings.TrimSpace(string(s.Print(&Event{Launcher: s.Name, Native: hook.Event, Kind: hook.Kind}, Decision{Operator: absent})))
		if answer == "" {
			return lines{posix + "else echo " + plain.Quote(absent) + " >&2; exit 1; fi", powerShell + "else { throw " + plain.Quote(absent) + " }"}
		}
		return lines{posix + "else echo " + plain.Quote(answer) + "; fi", powerShell + "else { echo " + plain.Quote(answer) + " }"}
	})
}

// lines is one command for a POSIX shell and, unless that is empty, for PowerShell.
type lines struct{ posix, powerShell string }

// either returns a line that does the right thing in both. A backslash escapes a quote only in
// a POSIX shell, so there "<#" is text, while for PowerShell it starts a comment that ends at "#>".
func (l lines) either() string {
	return `echo \' ' <#' >/dev/null; ` + l.posix + "; exit #> | Out-Null; " + l.powerShell
}

// InPlugin returns the launcher as our plugin wires it. The plugin's own program
// takes the start of each session, when it sets the home up or updates it.
func (s *Spec) InPlugin() *Spec {
	return s.withLines(func(hook Hook) lines {
		own := `exec "${` + s.PluginVariable + `}/bin/` + hookProgram + `"` + s.arguments(hook)
		if hook == s.Hooks[0] {
			return lines{posix: "export " + SourceVariable + "=plugin; " + own}
		}
		return lines{posix: s.homeHookOr("plugin", hook) + "else " + own + "; fi"}
	})
}

func (s *Spec) arguments(hook Hook) string { return " " + string(s.Name) + " " + hook.Event }

// homeHookOr is the start of a command line that runs the home's hook if there is one.
func (s *Spec) homeHookOr(source string, hook Hook) string {
	return "export " + SourceVariable + "=" + source + "; if [ -x " + homeHook + " ]; then exec " + homeHook + s.arguments(hook) + "; "
}

func (s *Spec) withLines(line func(Hook) lines) *Spec {
	changed := *s
	changed.Adapter = byLine{s.Adapter, line}
	return &changed
}

// byLine is an adapter whose handlers give a line to a shell, whatever the program.
type byLine struct {
	Adapter
	line func(Hook) lines
}

// Handler is the launcher's usual one, with the line in place of the program.
func (b byLine) Handler(_ string, hook Hook) Handler {
	both, usual := b.line(hook), b.Adapter.Handler(hookProgram, hook)
	line := both.posix
	if usual.Line != "" && both.powerShell != "" { // the launcher picks the shell by the system
		line = both.either()
	}
	var members []string
	jsonl.Value(usual.JSON).Each(func(key string, value jsonl.Value) bool {
		switch key {
		case "command":
			members = append(members, `"command": `+jsonl.Quote(line))
		case "exec":
			members = append(members, `"bash": `+jsonl.Quote(line), `"powershell": `+jsonl.Quote(both.powerShell))
		case "args", "shell":
		default:
			members = append(members, jsonl.Quote(key)+": "+string(value))
		}
		return true
	})
	return Handler{Line: line, POSIX: line == both.posix, JSON: "{" + strings.Join(members, ", ") + "}"}
}

// Permit permits nothing, since the path of `bailiff agent` differs from one user to the next.
func (byLine) Permit(_, _ string) Permit { return Permit{} }

// PluginNotOff is the one of SharedFacts that even an empty file has.
const PluginNotOff = "the plugin is not off"

// SharedFacts lists what the text of a settings file does to keep the project's hooks and our plugin running. It is pure.
func (s *Spec) SharedFacts(text string) (facts []string) {
	if s.PluginVariable != "" {
		on, said := s.EnablesPlugin(text)
		if on || !said {
			facts = append(facts, PluginNotOff)
		}
		if on {
			facts = append(facts, "the plugin is on")
		}
	}
	if strings.Contains(text, SourceVariable) {
		registered, _ := s.InProject().Registered(text, "") // a file that the launcher cannot read registers nothing
		for _, r := range registered {
			if r.Fault == "" {
				facts = append(facts, "the project's "+r.Event)
			}
		}
	}
	return facts
}

// PluginPrefix starts our plugin's id, which ends in the marketplace that it came from.
const PluginPrefix = "bailiff@"

// EnablesPlugin reports what a settings file says of our plugin, if anything.
func (s *Spec) EnablesPlugin(text string) (on, said bool) {
	if !strings.Contains(text, PluginPrefix) {
		return false, false
	}
	settings, _ := s.Parse(text)
	settings.Last("enabledPlugins").Each(func(id string, value jsonl.Value) bool {
		if strings.HasPrefix(id, PluginPrefix) {
			on, said = on || value == "true", true
		}
		return true
	})
	return on, said
}
