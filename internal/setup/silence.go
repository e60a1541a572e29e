package setup

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/launcher/claude"
	"bailiff/internal/launcher/codex"
	"bailiff/internal/launcher/gemini"
	"bailiff/internal/sys/git"
)

// silencers lists everything in settings that keeps a profile from running our
// hooks in the current folder. A launcher reports none of these.
func (m *Machine) silencers(p launcher.Profile) (found []Finding) {
	spec := adapters.For(p.Launcher)
	add := func(path, why, fix string) {
		if why != "" {
			found = append(found, problem(m.Short(path)+": "+why, fix))
		}
	}
	const undo = "take that setting out"
	hooksFile := p.Path(spec.HooksFile)
	text := readText(hooksFile)
	if _, err := spec.Parse(text); err != nil {
		add(hooksFile, err.Error(), "mend the file, then run `bailiff init`")
	} else if why := m.unwired(p); why != spec.SwitchesOff(hooksFile, text) {
		add(hooksFile, why, "run `bailiff init`")
	}
	for _, path := range m.settingsFiles(p) {
		add(path, spec.SwitchesOff(path, readText(path)), undo)
	}
	switch p.Launcher {
	case claude.Name:
		add(hooksFile, mistyped(text), "give that setting a value of the right type")
		for _, path := range m.systemFiles(p.Launcher) {
			if gjson.Get(readText(path), "allowManagedHooksOnly").Type == gjson.True {
				add(path, "it sets allowManagedHooksOnly", "ask whoever manages this machine to add Bailiff's hooks there")
			}
		}
	case codex.Name:
		if err := toml.Unmarshal([]byte(readText(p.Path("config.toml"))), new(map[string]any)); err != nil {
			add(p.Path("config.toml"), err.Error(), "mend the file")
		}
	default:
	}
	if why, fix, _ := strings.Cut(m.Untrusted(p), ": "); why != "" && len(found) == 0 {
		found = append(found, problem(why, fix))
	}
	return found
}

// settingsFiles lists, once each, the files whose settings apply in the current folder.
func (m *Machine) settingsFiles(p launcher.Profile) (paths []string) {
	spec := adapters.For(p.Launcher)
	for _, name := range spec.Settings {
		paths = append(paths, p.Path(name))
	}
	repo, inRepo := git.Find(m.Project)
	for dir := m.Project; ; dir = filepath.Dir(dir) {
		for _, name := range spec.ProjectSettings {
			if path := filepath.Join(dir, filepath.FromSlash(name)); !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
		if !inRepo || resolve(dir) == resolve(repo.Root) || dir == filepath.Dir(dir) {
			return append(paths, m.systemFiles(p.Launcher)...)
		}
	}
}

// systemFiles lists the settings that an administrator can set for every user.
func (m *Machine) systemFiles(name launcher.Name) []string {
	folder := func(linux, mac, windows string) string {
		switch runtime.GOOS {
		case "darwin":
			return "/Library/Application Support/" + mac
		case "windows":
			return windows
		}
		return "/etc/" + linux
	}
	switch name {
	case claude.Name:
		dir := m.system("", folder("claude-code", "ClaudeCode", `C:\Program Files\ClaudeCode`))
		more, _ := filepath.Glob(filepath.Join(dir, "managed-settings.d", "*.json"))
		return append(more, filepath.Join(dir, "managed-settings.json"))
	case gemini.Name:
		return []string{m.system("GEMINI_CLI_SYSTEM_SETTINGS_PATH", filepath.Join(folder("gemini-cli", "GeminiCli", `C:\ProgramData\gemini-cli`), "settings.json"))}
	default:
		return []string{m.system("", "/etc/codex/config.toml"), m.system("", "/etc/codex/managed_config.toml")}
	}
}

// claudeTypes are the common settings of Claude Code, by what each must be.
var claudeTypes = []struct {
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
	for _, t := range claudeTypes {
		for _, name := range t.names {
			if v := gjson.Get(settings, name); v.Exists() && !t.is(v) {
				return name + " is not " + t.want + ", so Claude Code may ignore the whole file"
			}
		}
	}
	return ""
}

// claudeSkips finds the ways in which the user's shell starts Claude Code with no hooks.
func (m *Machine) claudeSkips() (found []Finding) {
	for _, name := range []string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"} {
		if on := m.Getenv(name); on == "1" || on == "true" {
			found = append(found, problem(name+" is set, so Claude Code skips hooks", "unset it"))
		}
	}
	for _, name := range []string{".bashrc", ".bash_aliases", ".bash_profile", ".zshrc", ".config/fish/config.fish"} {
		path := filepath.Join(m.Home.User(), filepath.FromSlash(name))
		for line := range strings.Lines(readText(path)) {
			line, _, _ = strings.Cut(line, "#")
			for _, flag := range []string{"--bare", "--safe-mode", "--setting-sources"} {
				before, after, has := strings.Cut(line, " "+flag)
				if has && strings.Contains(before, "claude") && (flag != "--setting-sources" || !strings.Contains(after, "user")) {
					found = append(found, warning(m.Short(path)+" starts claude with "+flag+", which skips your hooks", "leave that flag out for the work you want guarded"))
				}
			}
		}
	}
	return found
}
