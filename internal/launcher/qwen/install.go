package qwen

import (
	"cmp"
	"path/filepath"

	"bailiff/internal/launcher"
)

// Handler names the hook, so that Qwen shows that in place of the command line. On Windows it
// asks for PowerShell, since the shell would otherwise depend on how Qwen was started.
func (adapter) Handler(program string, hook launcher.Hook) launcher.Handler {
	shell, more := launcher.Bash.OrPowerShell(), `, "name": "Bailiff"`
	if shell == launcher.PowerShell {
		more += `, "shell": "powershell"`
	}
	return Spec.CommandHandler(launcher.HookLine(shell, program, Name, hook), hook, more)
}

// Permit uses the tool's own name. Under its alias Bash, a run with nobody at the terminal is still refused the shell.
func (adapter) Permit(_, agentCommand string) launcher.Permit {
	return launcher.Permit{Allow: "run_shell_command(" + agentCommand + " *)"}
}

// skipVariables each make Qwen Code skip every hook.
var skipVariables = []string{"QWEN_CODE_SIMPLE", "QWEN_CODE_SAFE_MODE"}

func (adapter) SwitchesOff(_, text string) string {
	settings, _ := Spec.Parse(text)
	return launcher.DisablesAllHooks(settings, skipVariables)
}

func (adapter) SystemSettings(m launcher.Machine) []string {
	dir := Spec.Managed.Folder(m)
	return []string{
		cmp.Or(m.Getenv("QWEN_CODE_SYSTEM_SETTINGS_PATH"), filepath.Join(dir, "settings.json")),
		cmp.Or(m.Getenv("QWEN_CODE_SYSTEM_DEFAULTS_PATH"), filepath.Join(dir, "system-defaults.json")),
	}
}

func (adapter) Obstacles(m launcher.Machine, _ launcher.Profile) []launcher.Obstacle {
	return append(m.Variables(Spec.Title, skipVariables...), m.Aliases(Spec.Program, launcher.AnyFlag("--bare", "--safe-mode"))...)
}
