package codex

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/jsonl"
	"bailiff/internal/sys/files"
)

func (adapter) Handler(program string, hook launcher.Hook) launcher.Handler {
	return Spec.CommandHandler(launcher.HookLine(launcher.Bash.OrPowerShell(), program, Name, hook), hook, "")
}

// Permit also takes the command out of Codex's sandbox.
func (adapter) Permit(program, _ string) launcher.Permit {
	rule := "prefix_rule(pattern=[" + jsonl.Quote(filepath.ToSlash(program)) + `, "agent"], decision="allow")` + "\n"
	return launcher.Permit{File: "rules/bailiff.rules", Text: launcher.PermitHeader + rule}
}

func (adapter) SwitchesOff(path, text string) (why string) {
	if filepath.Ext(path) == ".toml" {
		return featureOff(text)
	}
	settings, _ := Spec.Parse(text)
	settings.Each(func(key string, _ jsonl.Value) bool {
		if key != "hooks" && key != "description" {
			why = "Codex ignores the whole file because of the key " + strconv.Quote(key)
		}
		return why == ""
	})
	return why
}

func featureOff(text string) string {
	var config struct{ Features map[string]any }
	if toml.Unmarshal([]byte(text), &config) != nil {
		return ""
	}
	for _, name := range []string{"hooks", "codex_hooks"} {
		if config.Features[name] == false {
			return "it sets features." + name + " to false"
		}
	}
	return ""
}

func (adapter) SystemSettings(m launcher.Machine) []string {
	dir := Spec.Managed.Folder(m)
	return []string{filepath.Join(dir, "config.toml"), filepath.Join(dir, "managed_config.toml"), filepath.Join(dir, Spec.Managed.Switch)}
}

func (adapter) Obstacles(m launcher.Machine, p launcher.Profile) []launcher.Obstacle {
	path := p.Path("config.toml")
	if err := toml.Unmarshal([]byte(launcher.ReadText(path)), new(map[string]any)); err != nil {
		return []launcher.Obstacle{{Path: path, Why: err.Error(), Fix: "mend the file"}}
	}
	var requirements struct {
		ManagedOnly bool `toml:"allow_managed_hooks_only"`
	}
	path = filepath.Join(Spec.Managed.Folder(m), Spec.Managed.Switch)
	if toml.Unmarshal([]byte(launcher.ReadText(path)), &requirements) == nil && requirements.ManagedOnly {
		return []launcher.Obstacle{{Path: path, Why: "it sets allow_managed_hooks_only", Fix: launcher.AskAdministrator, Spares: launcher.FromManaged}}
	}
	return nil
}

func (adapter) Untrusted(m launcher.Machine, p launcher.Profile) string {
	if trusts(m, p) {
		return ""
	}
	return "Codex skips hooks until you trust them: start `codex` and choose \"Trust all and continue\", or type /hooks there"
}

// trusts reports whether Codex has stored its trust in each of our hooks, as it is and where it is.
func trusts(m launcher.Machine, p launcher.Profile) bool {
	path := m.Hooks
	var config struct {
		Hooks struct {
			State map[string]struct {
				Hash    string `toml:"trusted_hash"`
				Enabled *bool
			}
		}
	}
	registered, err := m.Wired.Registered(launcher.ReadText(path), m.Program)
	if err != nil || toml.Unmarshal([]byte(launcher.ReadText(p.Path("config.toml"))), &config) != nil {
		return false
	}
	for _, r := range registered {
		event := snakeCase(r.Event)
		// The form that Codex hashes. It is not a public contract: a test asks the real one.
		hashed := sha256.Sum256(fmt.Appendf(nil, `{"event_name":"%s","hooks":[{"async":false,"command":%s,"timeout":%d,"type":"command"}]}`,
			event, jsonl.Quote(m.Wired.Handler(m.Program, r.Hook).Line), r.Written))
		hash := "sha256:" + hex.EncodeToString(hashed[:])
		trusted := false
		for _, name := range []string{path, files.Resolve(path), filepath.Join(files.Resolve(filepath.Dir(path)), Spec.HooksFile)} {
			state := config.Hooks.State[fmt.Sprintf("%s:%s:%d:%d", name, event, r.Group, r.Index)]
			trusted = trusted || state.Hash == hash && (state.Enabled == nil || *state.Enabled)
		}
		if !trusted {
			return false
		}
	}
	return true
}

func snakeCase(name string) string {
	var b strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}
