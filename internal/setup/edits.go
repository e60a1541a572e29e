package setup

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/launcher/claude"
	"bailiff/internal/launcher/codex"
	"bailiff/internal/launcher/gemini"
	"bailiff/internal/rule"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/plain"
)

// edit is what init adds to one of a launcher's files, and how to take it out
// again. Both are pure functions of the file's text, which is empty if it is missing.
type edit struct {
	path        string
	adds, takes string // what add and remove do, for a person
	add, remove func(text string) (string, error)
	operators   bool // what it adds is the operator's own to write too, so it is taken out only if init wrote it
}

// edits lists the changes to one profile.
func edits(h home.Home, p launcher.Profile, grant rule.Permissions) []edit {
	spec := adapters.For(p.Launcher)
	all := []edit{{
		path: p.Path(spec.HooksFile), adds: "add Bailiff's hooks", takes: "remove Bailiff's hooks",
		add:    func(text string) (string, error) { return wire(h, spec, text) },
		remove: func(text string) (string, error) { return unwire(h, spec, text) },
	}}
	if own := permissionFile(h, spec); own != "" {
		all = append(all, edit{
			path: p.Path(spec.Permission), adds: "let agents run `bailiff agent`", takes: "remove the permission to run `bailiff agent`",
			add:    func(string) (string, error) { return own, nil },
			remove: func(string) (string, error) { return "", nil },
		})
	} else {
		all[0].adds += ", and let agents run `bailiff agent`"
	}
	return append(all, grantEdit(p, grant))
}

func grantEdit(p launcher.Profile, grant rule.Permissions) edit {
	return edit{
		path: p.Path(adapters.For(p.Launcher).Instructions), adds: describe(grant), takes: "remove permissions", operators: true,
		add: func(text string) (string, error) {
			if len(grant.Lines()) > 0 && isUTF16(text) {
				return "", errUTF16
			}
			return rule.AddPermissions(text, grant), nil
		},
		remove: func(text string) (string, error) {
			rest, _ := rule.RemovePermissions(text)
			return rest, nil
		},
	}
}

var errUTF16 = errors.New("it is saved as UTF-16, which launchers do not read: save it as UTF-8")

func isUTF16(text string) bool {
	return strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff")
}

func describe(grant rule.Permissions) string {
	var parts []string
	if grant.Accept {
		parts = append(parts, "accept every session's mandate, "+grant.SignOff)
	}
	for _, act := range grant.Acts {
		parts = append(parts, "permit `"+act.String()+"`")
	}
	return strings.Join(parts, "; ")
}

// permissionFile is the text of the file that lets an agent run `bailiff agent`
// unasked; empty for a launcher that keeps this in its settings.
func permissionFile(h home.Home, spec *launcher.Spec) string {
	const header = "# Written by `bailiff init`. The command only checks and prints a request.\n"
	switch spec.Name {
	case codex.Name:
		return header + "prefix_rule(pattern=[" + quoted(h.Bin(home.Program)) + `, "agent"], decision="allow")` + "\n"
	case gemini.Name:
		return header + "[[rule]]\ntoolName = \"run_shell_command\"\ncommandPrefix = " + quoted(h.AgentCommand()) + "\ndecision = \"allow\"\npriority = 100\n"
	default:
		return ""
	}
}

// quoted spells text as a string of JSON, TOML or Starlark.
func quoted(text string) string { return string(hujson.String(text)) }

func claudePermission(h home.Home) string { return "Bash(" + h.AgentCommand() + ":*)" }

// wire registers each hook that is missing or would not work, after everyone
// else's. One that works stays where it is, since Codex trusts a hook by its position.
func wire(h home.Home, spec *launcher.Spec, text string) (string, error) {
	d, err := parseDocument(spec, text)
	if err != nil {
		return "", err
	}
	program := h.Bin(home.HookProgram)
	registered, err := spec.Registered(strings.TrimPrefix(text, bom), program)
	if err != nil {
		return "", err
	}
	for _, r := range registered {
		groups, want := member(member(&d.root, "hooks"), r.Event), spec.Command(program, r.Hook)
		// Another path is a moved home's, or another machine's, and a missing program can stop every call.
		dropHooks(groups, func(command string) bool { return launcher.IsOurs(command) && (r.Fault != "" || command != want) })
		if r.Fault != "" {
			if err := d.push("hooks", r.Event, spec.Registration(program, r.Hook)); err != nil {
				return "", err
			}
		}
	}
	if spec.Name == claude.Name {
		allowed, err := d.list("permissions", "allow")
		if err == nil && !slices.ContainsFunc(allowed.Elements, func(v hujson.Value) bool { return stringOf(&v) == claudePermission(h) }) {
			err = d.push("permissions", "allow", quoted(claudePermission(h)))
		}
		if err != nil {
			return "", err
		}
	}
	return d.String(), nil
}

// unwire takes out what names this install, and whatever only held that.
func unwire(h home.Home, spec *launcher.Spec, text string) (string, error) {
	program := h.Bin(home.HookProgram)
	if !strings.Contains(text, home.Folder) {
		return text, nil // so a broken file that we are not in is no obstacle
	}
	d, err := parseDocument(spec, text)
	if err != nil {
		return "", err
	}
	ours := func(command string) bool {
		return command == program || strings.HasPrefix(command, plain.ShellWord(filepath.ToSlash(program))+" ")
	}
	drop(&d.root, func(section string, v *hujson.Value) bool {
		return drop(v, func(name string, list *hujson.Value) bool {
			if section == "permissions" && name == "allow" {
				return drop(list, func(_ string, v *hujson.Value) bool { return stringOf(v) == claudePermission(h) })
			}
			return section == "hooks" && dropHooks(list, ours)
		})
	})
	return d.String(), nil
}

// dropHooks removes hooks from an event's groups, and reports whether that left none.
func dropHooks(groups *hujson.Value, unwanted func(command string) bool) bool {
	return drop(groups, func(_ string, group *hujson.Value) bool {
		return drop(member(group, "hooks"), func(_ string, hook *hujson.Value) bool { return unwanted(stringOf(member(hook, "command"))) })
	})
}
