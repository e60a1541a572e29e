package setup

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
)

// under is a machine whose system-wide folders are below root.
func under(root string) launcher.Machine {
	return launcher.Machine{Getenv: func(string) string { return root }}
}

// managedHome is where a managed install keeps the programs, below root. It is laid out like a user's home.
func managedHome(root string) home.Home {
	return home.Home(under(root).SystemFolder("/opt/bailiff", "/opt/bailiff", `C:\Program Files\Bailiff`))
}

// managedHook is the program that managed settings name. It is the same wherever they are staged.
func managedHook() string { return managedHome("").Bin(home.HookProgram) }

// managedScript is the path of the plugin that starts the hook, for a launcher that runs no commands.
func managedScript(root string, spec *launcher.Spec) string {
	return managedHome(root).Path(string(spec.Name), filepath.Base(spec.HooksFile))
}

// managedFile is where the launcher's managed settings register our hooks.
func managedFile(root string, spec *launcher.Spec) string {
	return filepath.Join(spec.Managed.Folder(under(root)), filepath.FromSlash(spec.Managed.File))
}

// PlanManaged returns what would guard every user of a machine, written below root; empty stands for the machine itself.
func PlanManaged(root string, specs []*launcher.Spec) (plan Plan, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("finding this program: %w", err)
	}
	self = files.Resolve(self)
	hook := managedHome(root).Bin(home.HookProgram)
	for _, program := range [][2]string{{self, managedHome(root).Bin(home.Program)}, {filepath.Join(filepath.Dir(self), filepath.Base(hook)), hook}} {
		from, to := program[0], program[1]
		data, err := os.ReadFile(from)
		if err != nil {
			return nil, fmt.Errorf("reading a program to install: %w", err)
		}
		if to == hook && strings.HasPrefix(string(data[:min(2, len(data))]), "#!") {
			return nil, fmt.Errorf("%s is a script for one user: run this from an install that has both programs", from)
		}
		if !installed(to, data) {
			write := func(context.Context) error { return writePublic(to, data, 0o755) }
			plan = append(plan, Change{Path: to, What: "install the program", vital: true, apply: write})
		}
	}
	for _, spec := range specs {
		for _, e := range managedEdits(root, spec) {
			plan = append(plan, planPublic(e, false)...)
		}
	}
	return plan, nil
}

// PlanRemoveManaged returns what would take a managed install out. The programs go last, since hooks that are left need them.
func PlanRemoveManaged(root string) (plan Plan) {
	for _, spec := range adapters.All {
		for _, e := range slices.Backward(managedEdits(root, spec)) {
			plan = append(plan, planPublic(e, true)...)
		}
	}
	for i := range plan {
		plan[i].vital = true
	}
	if dir := string(managedHome(root)); exists(managedHome(root).Bin(home.HookProgram)) {
		plan = append(plan, Change{Path: dir, What: "remove the programs", apply: func(context.Context) error { return removeManagedHome(root) }})
	}
	return plan
}

func removeManagedHome(root string) error {
	h := managedHome(root)
	err := errors.Join(os.RemoveAll(h.Bin(home.Program)), os.RemoveAll(h.Bin(home.HookProgram)))
	folders := []string{h.Path("bin")}
	for _, spec := range adapters.All {
		folders = append(folders, filepath.Dir(managedScript(root, spec)))
	}
	for _, dir := range append(folders, string(h)) {
		_ = os.Remove(dir) // it fails, rightly, on one that holds anything else
	}
	return err
}

func managedEdits(root string, spec *launcher.Spec) []edit {
	if spec.Layout == launcher.Script {
		return []edit{
			wholeFile(managedScript(root, spec), "the plugin that starts the hook", spec.Script(managedHook())),
			listPlugin(managedFile(root, spec), spec),
		}
	}
	all := []edit{hooksEdit(managedFile(root, spec), spec, managedHook())}
	if spec.Managed.Switch != "" {
		all = append(all, keepHooksOn(filepath.Join(spec.Managed.Folder(under(root)), spec.Managed.Switch)))
	}
	return all
}

// scriptURL is how managed settings name the managedScript.
func scriptURL(spec *launcher.Spec) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(managedScript("", spec)), "/")}).String()
}

// listPlugin is the edit that names the managedScript in a file's list of plugins.
func listPlugin(path string, spec *launcher.Spec) edit {
	ours := func(v hujson.Value) bool { return stringOf(&v) == scriptURL(spec) }
	add := func(text string) (string, error) {
		d, err := parseDocument(text, true)
		if err != nil {
			return "", err
		}
		at, err := d.ensure(&d.root, 0, "plugin", "[]")
		if err != nil {
			return "", err
		}
		list, ok := at.Value.(*hujson.Array)
		if !ok {
			return "", errors.New(`its "plugin" is not a list`)
		}
		if !slices.ContainsFunc(list.Elements, ours) {
			list.Elements = append(list.Elements, hujson.Value{Value: hujson.String(scriptURL(spec))})
		}
		return d.String(), nil
	}
	remove := func(text string) (string, error) {
		if !strings.Contains(text, scriptURL(spec)) {
			return text, nil
		}
		d, err := parseDocument(text, true)
		if err != nil {
			return "", err
		}
		drop(&d.root, func(name string, list *hujson.Value) bool {
			return name == "plugin" && drop(list, func(_ string, v *hujson.Value) bool { return ours(*v) })
		})
		return d.String(), nil
	}
	return edit{path: path, adds: "load Bailiff's plugin", takes: "stop loading Bailiff's plugin", add: add, remove: remove}
}

// hooksSwitch reads features.hooks from the text of a Managed.Switch; nil if it is not set.
func hooksSwitch(text string) (any, error) {
	var settings struct{ Features map[string]any }
	err := toml.Unmarshal([]byte(strings.TrimPrefix(text, bom)), &settings)
	return settings.Features["hooks"], err
}

// keepHooksOn is the edit that sets features.hooks in a Managed.Switch.
func keepHooksOn(path string) edit {
	const note = " # so that no user or project switches Bailiff off"
	const dotted, plain = "features.hooks = true" + note, "hooks = true" + note
	add := func(text string) (string, error) {
		if on, err := hooksSwitch(text); err != nil || on == true {
			return text, err
		}
		// The setting goes right under its table if the file has that, and otherwise before any table.
		newline := newlineOf(text)
		rest := strings.TrimPrefix(text, bom)
		for _, changed := range []string{
			strings.Replace(text, "[features]\n", "[features]\n"+plain+newline, 1),
			strings.Replace(text, "[features]\r\n", "[features]\r\n"+plain+newline, 1),
			strings.TrimSuffix(text, rest) + dotted + newline + rest,
		} {
			if on, err := hooksSwitch(changed); err == nil && on == true {
				return changed, nil
			}
		}
		return "", errors.New("set features.hooks to true in it")
	}
	remove := func(text string) (string, error) {
		return strings.NewReplacer(dotted+newlineOf(text), "", plain+newlineOf(text), "").Replace(text), nil
	}
	return edit{path: path, adds: "keep hooks switched on", takes: "stop keeping hooks switched on", add: add, remove: remove}
}
