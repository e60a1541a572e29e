package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"
)

// Handler gives arguments, so that no shell comes between. If the gate cannot run, the call is refused.
func (adapter) Handler(program string, hook launcher.Hook) launcher.Handler {
	text := `{"type": "command", "command": ` + jsonl.Quote(program) + `, "args": ["` + string(Name) + `", "` + hook.Event + `"]`
	text += `, "timeout": ` + Spec.Timeout(hook)
	if hook.Event == "PreToolUse" {
		text += `, "onFailure": "block"`
	}
	return launcher.Handler{JSON: text + "}"}
}

func (adapter) Permit(_, agentCommand string) launcher.Permit {
	return launcher.Permit{Allow: "Bash(" + agentCommand + ":*)"}
}

// skipVariables each make Claude Code skip every hook.
var skipVariables = []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"}

func (adapter) SwitchesOff(_, text string) string {
	settings, _ := Spec.Parse(text)
	return launcher.DisablesAllHooks(settings, skipVariables)
}

func (adapter) SystemSettings(m launcher.Machine) []string {
	dir := Spec.Managed.Folder(m)
	more, _ := filepath.Glob(filepath.Join(dir, "managed-settings.d", "*.json"))
	return append([]string{filepath.Join(dir, "managed-settings.json")}, more...)
}

func (a adapter) Obstacles(m launcher.Machine, p launcher.Profile) (found []launcher.Obstacle) {
	own := p.Path(Spec.HooksFile)
	if why := mistyped(launcher.ReadText(own)); why != "" {
		found = append(found, launcher.Obstacle{
			Path: own, Why: why, Fix: "give that setting a value of the right type", Spares: launcher.FromManaged | launcher.FromProject,
		})
	}
	policy := append(a.SystemSettings(m), p.Path("remote-settings.json")) // the last is its copy of what the company's server sets
	return slices.Concat(found, launcher.ManagedHooksOnly(policy), pluginHooksOnly(policy),
		m.Variables(Spec.Title, skipVariables...), m.Aliases(Spec.Program, skippingFlag))
}

// skippingFlag returns the flag, if any, by which a line of a shell's settings makes Claude Code skip the user's hooks.
func skippingFlag(arguments string) string {
	if _, sources, limited := strings.Cut(arguments, " --setting-sources"); limited && !strings.Contains(sources, "user") {
		return "--setting-sources"
	}
	return launcher.AnyFlag("--bare", "--safe-mode")(arguments)
}

// settingTypes are the common settings of Claude Code, by what each must be.
var settingTypes = []struct {
	want  string
	is    func(gjson.Result) bool
	names []string
}{
	{"text", func(v gjson.Result) bool { return v.Type == gjson.String }, []string{"model", "apiKeyHelper", "outputStyle", "language", "agent"}},
	{"a number", func(v gjson.Result) bool { return v.Type == gjson.Number }, []string{"cleanupPeriodDays"}},
	{"true or false", gjson.Result.IsBool, []string{
		"disableAllHooks", "includeCoAuthoredBy", "alwaysThinkingEnabled", "enableAllProjectMcpServers", "spinnerTipsEnabled", "respectGitignore",
	}},
	{"an object", gjson.Result.IsObject, []string{"env", "permissions", "statusLine", "sandbox", "enabledPlugins"}},
	{"a list", gjson.Result.IsArray, []string{"permissions.allow", "permissions.deny", "permissions.ask", "permissions.additionalDirectories"}},
}

// mistyped finds a setting for whose type Claude Code drops the whole file.
func mistyped(settings string) string {
	for _, t := range settingTypes {
		for _, name := range t.names {
			if v := gjson.Get(settings, name); v.Exists() && !t.is(v) {
				return name + " is not " + t.want + ", so Claude Code may ignore the whole file"
			}
		}
	}
	return ""
}
