package launcher

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Spec says where a launcher keeps things, and which of its hooks we use.
type Spec struct {
	Name    Name
	Title   string // as its makers write it
	Program string
	Folder  string // its default profile, within the user's home
	// HooksFile holds our hooks, and Settings are all the files that can switch them off. Both are within a profile.
	HooksFile string
	Settings  []string
	// ProjectSettings can switch the user's hooks off too. They are relative to a project, with slashes.
	ProjectSettings []string
	// Instructions is a profile's instruction file. ProjectInstructions are those of a project's folder.
	Instructions        string
	ProjectInstructions []string
	// Permission is the file, within a profile, in which init lets the agent run `bailiff agent`.
	Permission string
	// Transcripts are the folders of a profile that hold transcripts.
	Transcripts []string
	Hooks       []Hook

	variable string // moves the profile
	depth    int    // of a transcript within the profile
}

// Hook is one of our registrations.
type Hook struct {
	Event   string // the launcher's name for it
	Kind    Kind
	Timeout time.Duration
}

const hookWait = 30 * time.Second

// Specs lists the launchers that run hooks.
var Specs = []*Spec{
	{
		Name: ClaudeCode, Title: "Claude Code", Program: "claude", Folder: ".claude", variable: "CLAUDE_CONFIG_DIR", depth: 3,
		HooksFile: "settings.json", Settings: []string{"settings.json"}, Permission: "settings.json",
		ProjectSettings: []string{".claude/settings.json", ".claude/settings.local.json"},
		Instructions:    "CLAUDE.md", ProjectInstructions: []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"},
		Transcripts: []string{"projects"},
		Hooks: []Hook{
			{"SessionStart", Start, hookWait}, {"UserPromptSubmit", Prompt, hookWait},
			{"PreToolUse", Before, hookWait}, {"PreSkillShellCommand", Before, hookWait}, {"PermissionRequest", Permission, hookWait},
			{"PostToolUse", After, hookWait}, {"PostToolUseFailure", After, hookWait},
			{"SubagentStart", HelperStart, hookWait}, {"SubagentStop", HelperStop, hookWait}, {"ConfigChange", ConfigChange, hookWait},
			{"Stop", Stop, hookWait}, {"StopFailure", Interrupt, hookWait}, {"Interrupt", Interrupt, hookWait}, {"SessionEnd", End, 10 * time.Second},
		},
	},
	{
		Name: Codex, Title: "Codex", Program: "codex", Folder: ".codex", variable: "CODEX_HOME", depth: 5,
		HooksFile: "hooks.json", Settings: []string{"hooks.json", "config.toml"}, Permission: "rules/bailiff.rules",
		ProjectSettings: []string{".codex/config.toml"},
		Instructions:    "AGENTS.md", ProjectInstructions: []string{"AGENTS.md", "AGENTS.override.md"},
		Transcripts: []string{"sessions", "archived_sessions"},
		Hooks: []Hook{
			{"SessionStart", Start, hookWait}, {"UserPromptSubmit", Prompt, hookWait},
			{"PreToolUse", Before, hookWait}, {"PermissionRequest", Permission, hookWait}, {"PostToolUse", After, hookWait},
			{"SubagentStart", HelperStart, hookWait}, {"SubagentStop", HelperStop, hookWait},
			// Codex warns at every start if the last two ask for longer.
			{"Stop", Stop, hookWait}, {"Interrupt", Interrupt, 3 * time.Second}, {"SessionEnd", End, 3 * time.Second},
		},
	},
	{
		Name: Gemini, Title: "Gemini CLI", Program: "gemini", Folder: ".gemini", variable: "GEMINI_CLI_HOME", depth: 4,
		HooksFile: "settings.json", Settings: []string{"settings.json"}, Permission: "policies/bailiff.toml",
		ProjectSettings: []string{".gemini/settings.json"},
		Instructions:    "GEMINI.md", ProjectInstructions: []string{"GEMINI.md"},
		Transcripts: []string{"tmp"},
		Hooks: []Hook{
			{"SessionStart", Start, hookWait}, {"BeforeAgent", Prompt, hookWait}, {"BeforeTool", Before, hookWait}, {"AfterTool", After, hookWait},
			{"Notification", Permission, hookWait}, {"PreCompress", Start, hookWait}, {"AfterAgent", Stop, hookWait}, {"SessionEnd", End, 10 * time.Second},
		},
	},
}

// Spec describes the launcher; nil if there is none of that name.
func (n Name) Spec() *Spec {
	for _, spec := range Specs {
		if spec.Name == n {
			return spec
		}
	}
	return nil
}

func (s *Spec) kind(native string) Kind {
	for _, hook := range s.Hooks {
		if hook.Event == native {
			return hook.Kind
		}
	}
	return Ignored
}

// Profile is a folder that holds one set of a launcher's settings.
type Profile struct {
	Launcher Name   `json:"launcher"`
	Name     string `json:"name,omitempty"` // empty for the default one
	Dir      string `json:"dir"`
}

// Path is a file of the profile, given with slashes.
func (p Profile) Path(name string) string { return filepath.Join(p.Dir, filepath.FromSlash(name)) }

// String names the profile for a person.
func (p Profile) String() string {
	if p.Name == "" {
		return p.Launcher.Spec().Title
	}
	return p.Launcher.Spec().Title + " (" + p.Name + ")"
}

// Profile returns the profile kept in dir.
func (s *Spec) Profile(dir string) Profile {
	name := strings.TrimLeft(strings.TrimPrefix(filepath.Base(dir), s.Folder), ".-_")
	return Profile{s.Name, name, dir}
}

// Current returns the profile that the launcher would use in this environment.
func (s *Spec) Current(user string, getenv func(string) string) Profile {
	dir := getenv(s.variable)
	if dir == "" || s.Name == Gemini { // Gemini's variable names the folder above
		dir = filepath.Join(cmp.Or(dir, user), s.Folder)
	} else if full, err := filepath.Abs(dir); err == nil {
		dir = full
	}
	return s.Profile(dir)
}

// Profiles returns the current profile, and then the others in use: the default
// one and those beside it, such as ~/.claude-work.
func (s *Spec) Profiles(user string, getenv func(string) string) []Profile {
	all := []Profile{s.Current(user, getenv)}
	entries, _ := os.ReadDir(user) // with none, there are no others
	for _, entry := range entries {
		p := s.Profile(filepath.Join(user, entry.Name()))
		if slices.Contains(all, p) || entry.Name() != s.Folder && (s.Name == Gemini || !strings.HasPrefix(entry.Name(), s.Folder+"-")) {
			continue
		}
		// Other tools keep folders with such names too, but not with a launcher's files in them.
		for _, name := range []string{s.HooksFile, s.Transcripts[0]} {
			if _, err := os.Stat(p.Path(name)); err == nil {
				all = append(all, p)
				break
			}
		}
	}
	return all
}

// profileOf goes by the transcript's path where it can, since a project can set a hook's environment.
func (s *Spec) profileOf(transcript string, getenv func(string) string) Profile {
	dir := transcript
	for range s.depth - 1 {
		dir = filepath.Dir(dir)
	}
	if filepath.IsAbs(dir) && filepath.Base(dir) == s.Transcripts[0] {
		return s.Profile(filepath.Dir(dir))
	}
	return s.Current(cmp.Or(getenv("HOME"), getenv("USERPROFILE")), getenv)
}
