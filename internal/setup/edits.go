package setup

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/launcher/jsonl"
	"bailiff/internal/rule"
	"bailiff/internal/sys/home"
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
	const permits = "let agents run `bailiff agent`"
	spec := adapters.For(p.Launcher)
	all := []edit{{
		path: p.Path(spec.HooksFile), adds: "add Bailiff's hooks", takes: "remove Bailiff's hooks",
		add:    func(text string) (string, error) { return wire(h, spec, text) },
		remove: func(text string) (string, error) { return unwire(h, spec, text) },
	}}
	switch permit := permitOf(h, spec); {
	case permit.File != "":
		all = append(all, edit{
			path: p.Path(permit.File), adds: permits, takes: "remove the permission to run `bailiff agent`",
			add:    func(string) (string, error) { return permit.Text, nil },
			remove: func(string) (string, error) { return "", nil },
		})
	case permit.Allow != "":
		all[0].adds += ", and " + permits
	}
	return append(all, grantEdit(p, grant))
}

func permitOf(h home.Home, spec *launcher.Spec) launcher.Permit {
	return spec.Permit(h.Bin(home.Program), h.AgentCommand())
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
		parts = append(parts, "have every session keep to your rules, "+grant.SignOff)
	}
	for _, act := range grant.Acts {
		parts = append(parts, "permit `"+act.String()+"`")
	}
	return strings.Join(parts, "; ")
}

// quoted spells text as a string of JSON.
func quoted(text string) string { return string(hujson.String(text)) }

// wire registers the home's hook in a profile's settings.
func wire(h home.Home, spec *launcher.Spec, text string) (string, error) {
	return register(spec, h.Bin(home.HookProgram), permitOf(h, spec).Allow, text)
}

// register adds each hook that is missing or would not work, after everyone
// else's. One that works stays where it is, since Codex trusts a hook by its position.
func register(spec *launcher.Spec, program, allow, text string) (string, error) {
	if spec.Layout == launcher.Script {
		if text != "" && !strings.Contains(text, home.HookProgram) {
			return "", errors.New("something else has that name: rename it")
		}
		return spec.Script(program), nil
	}
	d, err := parseDocument(text, spec.Comments)
	if err != nil {
		return "", err
	}
	registered, err := spec.Registered(strings.TrimPrefix(text, bom), program)
	if err != nil {
		return "", err
	}
	if spec.Layout == launcher.Lists {
		if _, err := d.ensure(&d.root, 0, "version", "1"); err != nil {
			return "", err
		}
	}
	for _, r := range registered {
		want := launcher.CommandOf(jsonl.Value(spec.Handler(program, r.Hook).JSON))
		// Another path is a moved home's, or another machine's, and a missing program can stop every call.
		dropHooks(spec, member(member(&d.root, "hooks"), r.Event), func(command string) bool {
			return spec.IsOurs(command) && (r.Fault != "" || command != want)
		})
		if r.Fault == "" {
			continue
		}
		if err := d.push("hooks", r.Event, spec.Registration(program, r.Hook)); err != nil {
			return "", err
		}
	}
	err = d.allow(allow)
	return d.String(), err
}

// allow adds an entry, if there is one, to the list permissions.allow.
func (d *document) allow(entry string) error {
	if entry == "" {
		return nil
	}
	allowed, err := d.list("permissions", "allow")
	if err != nil || slices.ContainsFunc(allowed.Elements, func(v hujson.Value) bool { return stringOf(&v) == entry }) {
		return err
	}
	return d.push("permissions", "allow", quoted(entry))
}

// unwire takes out what names this install, and whatever only held that.
func unwire(h home.Home, spec *launcher.Spec, text string) (string, error) {
	program := h.Bin(home.HookProgram)
	if spec.Layout == launcher.Script && strings.Contains(text, jsonl.Quote(program)) {
		return "", nil
	}
	if spec.Layout == launcher.Script || !strings.Contains(text, home.Folder) {
		return text, nil
	}
	return unregister(spec, func(command string) bool { return launcher.Starts(command, program) }, permitOf(h, spec).Allow, text)
}

// unregister takes out the hooks that ours picks, the entry allow, and whatever only held those.
func unregister(spec *launcher.Spec, ours func(command string) bool, allow, text string) (string, error) {
	if !strings.Contains(text, home.Program) {
		return text, nil // so a broken file that we are not in is no obstacle
	}
	if spec.Layout == launcher.Script {
		return "", nil
	}
	d, err := parseDocument(text, spec.Comments)
	if err != nil {
		return "", err
	}
	drop(&d.root, func(section string, v *hujson.Value) bool {
		return drop(v, func(name string, list *hujson.Value) bool {
			if section == "permissions" && name == "allow" {
				return drop(list, func(_ string, v *hujson.Value) bool { return allow != "" && stringOf(v) == allow })
			}
			return section == "hooks" && dropHooks(spec, list, ours)
		})
	})
	if top, _ := d.root.Value.(*hujson.Object); spec.Layout == launcher.Lists && len(top.Members) == 1 && d.String() != text {
		drop(&d.root, func(name string, _ *hujson.Value) bool { return name == "version" })
	}
	return d.String(), nil
}

// dropHooks removes hooks from an event's list, and reports whether that left none.
func dropHooks(spec *launcher.Spec, list *hujson.Value, unwanted func(command string) bool) bool {
	handler := func(_ string, v *hujson.Value) bool {
		return unwanted(stringOf(cmp.Or(member(v, "command"), member(v, "exec"), member(v, "bash"))))
	}
	if spec.Layout == launcher.Lists {
		return drop(list, handler)
	}
	return drop(list, func(_ string, group *hujson.Value) bool { return drop(member(group, "hooks"), handler) })
}
