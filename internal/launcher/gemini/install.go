package gemini

import (
	"cmp"
	"path/filepath"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"
	"bailiff/internal/sys/files"
)

// hookName is what Gemini shows while our hooks run, in place of their command lines. It also disables hooks by name.
const hookName = "Bailiff"

// trustVariable trusts the current folder for one run.
const trustVariable = "GEMINI_CLI_TRUST_WORKSPACE"

func (adapter) Handler(program string, hook launcher.Hook) launcher.Handler {
	shell := launcher.Bash.OrPowerShell()
	line := launcher.HookLine(shell, program, Name, hook)
	if shell == launcher.Bash { // Windows PowerShell has no ||
		line += " || exit 1" // Gemini reads a missing program's 127 as a refusal
	}
	return Spec.CommandHandler(line, hook, `, "name": "`+hookName+`"`)
}

func (adapter) Permit(_, agentCommand string) launcher.Permit {
	rule := "[[rule]]\ntoolName = \"run_shell_command\"\ncommandPrefix = " + jsonl.Quote(agentCommand) + "\ndecision = \"allow\"\npriority = 100\n"
	return launcher.Permit{File: "policies/bailiff.toml", Text: launcher.PermitHeader + rule}
}

func (adapter) SwitchesOff(_, text string) string {
	settings, _ := Spec.Parse(text)
	if settings.Last("hooksConfig", "enabled") == "false" {
		return "it sets hooksConfig.enabled to false"
	}
	for name := range settings.Last("hooksConfig", "disabled").Items() {
		if name.Str() == hookName {
			return "it lists Bailiff in hooksConfig.disabled"
		}
	}
	return ""
}

func (adapter) SystemSettings(m launcher.Machine) []string {
	dir := Spec.Managed.Folder(m)
	return []string{cmp.Or(m.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), filepath.Join(dir, "settings.json"))}
}

func (adapter) Untrusted(m launcher.Machine, p launcher.Profile) string {
	if trusts(m, p) {
		return ""
	}
	return "Gemini CLI runs no hooks in a folder you have not trusted: trust each project when it asks, or type /permissions there"
}

// trusts reports whether Gemini trusts the current folder. The longest matching rule decides.
func trusts(m launcher.Machine, p launcher.Profile) bool {
	settings, _ := Spec.Parse(launcher.ReadText(p.Path(Spec.HooksFile)))
	if m.Getenv(trustVariable) == "true" || settings.Last("security", "folderTrust", "enabled") == "false" {
		return true
	}
	rules, _ := Spec.Parse(launcher.ReadText(p.Path("trustedFolders.json")))
	longest, trusted := -1, false
	rules.Each(func(key string, level jsonl.Value) bool {
		path := jsonl.Value(`"` + key + `"`).Str()
		folder := path
		if level.Word() == "TRUST_PARENT" {
			folder = filepath.Dir(path)
		}
		if files.Inside(files.Resolve(folder), files.Resolve(m.Project)) && len(path) > longest {
			longest, trusted = len(path), level.Word() != "DO_NOT_TRUST"
		}
		return true
	})
	return trusted
}
