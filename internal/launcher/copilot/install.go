package copilot

import (
	"path/filepath"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"
)

// Handler names the program and its arguments, so that no shell comes between.
func (adapter) Handler(program string, hook launcher.Hook) launcher.Handler {
	arguments := `["` + string(Name) + `", "` + hook.Event + `"]`
	return launcher.Handler{
		JSON: `{"type": "command", "exec": ` + jsonl.Quote(program) + `, "args": ` + arguments + `, "timeoutSec": ` + Spec.Timeout(hook) + "}",
	}
}

// settings reads one of Copilot's own files, in which it writes comments itself.
func settings(text string) jsonl.Value {
	object, _ := jsonl.Settings(text, true)
	return object
}

func (adapter) SwitchesOff(_, text string) string {
	return launcher.DisablesAllHooks(settings(text), nil)
}

func (adapter) SystemSettings(m launcher.Machine) []string {
	dir := m.SystemFolder("/etc/github-copilot", "/Library/Application Support/GitHubCopilot", `C:\Program Files\GitHubCopilot`)
	return []string{filepath.Join(dir, "managed-settings.json")}
}

func (a adapter) Obstacles(m launcher.Machine, p launcher.Profile) []launcher.Obstacle {
	found := launcher.ManagedHooksOnly(a.SystemSettings(m))
	own := p.Path("settings.json")
	// The list's keys do not say whose hooks they are.
	if settings(launcher.ReadText(own)).Last("disabledHooks").Text() != "" {
		found = append(found, launcher.Obstacle{
			Path: own, Why: "it lists disabledHooks, which may include Bailiff's", Fix: "type /plugins in Copilot CLI to see which", Sometimes: true,
			Spares: launcher.FromManaged,
		})
	}
	return found
}
