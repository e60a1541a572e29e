package claude

import (
	"path/filepath"
	"strings"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"
)

func (adapter) Plugin(p launcher.Profile, settings []string) launcher.Plugin {
	dir := ""
	jsonl.Value(launcher.ReadText(p.Path("plugins/installed_plugins.json"))).Last("plugins").Each(func(id string, installs jsonl.Value) bool {
		for install := range installs.Items() {
			if strings.HasPrefix(id, launcher.PluginPrefix) {
				dir = install.Last("installPath").Str()
			}
		}
		return true
	})
	if dir == "" {
		return launcher.Plugin{}
	}
	plugin := launcher.Plugin{Hooks: filepath.Join(dir, "hooks", "hooks.json"), Env: []string{Spec.PluginVariable + "=" + dir}}
	plugin.Absent = launcher.Obstacle{Why: "Bailiff's plugin is not enabled here", Fix: "type /plugin in Claude Code to enable it"}
	for _, path := range settings {
		switch on, said := Spec.EnablesPlugin(launcher.ReadText(path)); {
		case on:
			plugin.Absent = launcher.Obstacle{}
		case said:
			plugin.Absent = launcher.Obstacle{Path: path, Why: "its enabledPlugins turns Bailiff's plugin off", Fix: "set that entry to true"}
		}
	}
	return plugin
}

// pluginHooksOnly finds the administrator's files that let hooks come only from plugins and from themselves.
func pluginHooksOnly(paths []string) (found []launcher.Obstacle) {
	for _, path := range paths {
		strict := jsonl.Value(launcher.ReadText(path)).Last("strictPluginOnlyCustomization")
		locked := strict == "true"
		for surface := range strict.Items() {
			locked = locked || surface.Str() == "hooks"
		}
		if locked {
			found = append(found, launcher.Obstacle{
				Path: path, Why: "it sets strictPluginOnlyCustomization, so hooks in your own and the project's settings do not run",
				Fix:    "install Bailiff's plugin, or " + launcher.AskAdministrator,
				Spares: launcher.FromManaged | launcher.FromPlugin,
			})
		}
	}
	return found
}
