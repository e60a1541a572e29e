package setup

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/launcher/codex"
	"bailiff/internal/launcher/gemini"
	"bailiff/internal/sys/home"
	"bailiff/record"
)

// Untrusted says what the operator must still do inside the launcher before it
// runs our hooks; empty if nothing. For Gemini that depends on the current folder.
func (m *Machine) Untrusted(p launcher.Profile) string {
	switch {
	case p.Launcher == codex.Name && !m.codexTrusts(p):
		return "Codex skips hooks until you trust them: start `codex` and choose \"Trust all and continue\", or type /hooks there"
	case p.Launcher == gemini.Name && !m.geminiTrusts(p):
		return "Gemini CLI runs no hooks in a folder you have not trusted: trust each project when it asks, or type /permissions there"
	}
	return ""
}

// codexTrusts reports whether Codex has stored its trust in each of our hooks, as it is and where it is.
func (m *Machine) codexTrusts(p launcher.Profile) bool {
	spec, program := adapters.For(p.Launcher), m.Home.Bin(home.HookProgram)
	path := p.Path(spec.HooksFile)
	var config struct {
		Hooks struct {
			State map[string]struct {
				Hash    string `toml:"trusted_hash"`
				Enabled *bool
			}
		}
	}
	registered, err := spec.Registered(readText(path), program)
	if err != nil || toml.Unmarshal([]byte(readText(p.Path("config.toml"))), &config) != nil {
		return false
	}
	for _, r := range registered {
		event := snakeCase(r.Event)
		// The form that Codex hashes. It is not a public contract: a test asks the real one.
		hash := "sha256:" + record.Sum(fmt.Appendf(nil, `{"event_name":"%s","hooks":[{"async":false,"command":%s,"timeout":%d,"type":"command"}]}`,
			event, quoted(spec.Command(program, r.Hook)), r.Wait)).String()
		trusted := false
		for _, name := range []string{path, resolve(path), filepath.Join(resolve(p.Dir), spec.HooksFile)} {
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

// geminiTrusts reports whether Gemini trusts the current folder. The longest matching rule decides.
func (m *Machine) geminiTrusts(p launcher.Profile) bool {
	spec := adapters.For(p.Launcher)
	settings, _ := spec.Parse(readText(p.Path(spec.HooksFile)))
	if m.Getenv("GEMINI_CLI_TRUST_WORKSPACE") == "true" || gjson.Get(settings, "security.folderTrust.enabled").Type == gjson.False {
		return true
	}
	var rules map[string]string
	text, _ := spec.Parse(readText(p.Path("trustedFolders.json")))
	if json.Unmarshal([]byte(text), &rules) != nil {
		return false
	}
	longest, trusted := -1, false
	for path, level := range rules {
		folder := path
		if level == "TRUST_PARENT" {
			folder = filepath.Dir(path)
		}
		if rel, err := filepath.Rel(resolve(folder), resolve(m.Project)); err == nil && filepath.IsLocal(rel) && len(path) > longest {
			longest, trusted = len(path), level != "DO_NOT_TRUST"
		}
	}
	return trusted
}
