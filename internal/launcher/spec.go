package launcher

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Spec is a launcher: where it keeps things, which of its hooks we use, what it can do, and its code.
// Its paths have slashes.
type Spec struct {
	Adapter

	Name    Name
	Title   string // as its makers write it
	Program string
	// OnRequest keeps init from wiring it unless it is named, and says why.
	OnRequest string
	// AgentVariables are set for the commands that its agent runs.
	AgentVariables []string
	// OffCommands are its own commands that turn our hooks off, as patterns of a rule.
	OffCommands []string

	Folder        string // its default profile, within the user's home
	Variable      string // moves the profile
	VariableAbove bool   // Variable names the folder above the profile

	Hooks     []Hook
	HooksFile string // holds our hooks, within a profile
	Layout    Layout
	Comments  bool          // its JSON settings may have comments
	TimeUnit  time.Duration // of a hook's timeout
	// Settings, within a profile, and ProjectSettings, within a project, are the files that can switch our hooks off.
	Settings, ProjectSettings []string
	// ProjectHooks holds our hooks within a project, laid out like the HooksFile.
	ProjectHooks string
	Managed      Managed
	// PluginVariable names a plugin's folder to its hooks. It is set if we make a plugin for this launcher.
	PluginVariable string
	// TrustsFolders says that trust is given to one project at a time, and not to the hooks once.
	TrustsFolders bool

	// Instructions is the file of a profile that holds the operator's sign-off, and may hold rules.
	// MoreInstructions are a profile's other such files, and ProjectInstructions a project's, the usual one first.
	// A name that ends in a slash is a folder of Markdown files.
	Instructions                          string
	MoreInstructions, ProjectInstructions []string

	// TranscriptsFolder is the folder of a profile in which a hook's transcript lies, TranscriptDepth names down.
	TranscriptsFolder string
	TranscriptDepth   int
	// Database is set for a launcher that keeps its sessions in SQLite instead.
	Database *Database

	// CallKey is the member of an MCP request's _meta that has the id which the hook got for the call.
	CallKey string
	// WorkerModel and AuditorModel are its names for an everyday model and its strongest, if it has lasting ones.
	WorkerModel, AuditorModel string
}

// Database says how to read sessions from SQLite, which is too costly for the hook to link. Package transcripts runs the queries.
type Database struct {
	Sessions string // gives the id of each session
	Header   string // gives, for one id, a line that Sniff knows, the session's size, and when it last changed in milliseconds
	Lines    string // gives that session's lines, in order
}

// Hook is one of our registrations.
type Hook struct {
	Event   string // the launcher's name for it
	Kind    Kind
	Timeout time.Duration // HookWait if zero
}

// HookWait is how long a launcher usually waits for the hook.
const HookWait = 30 * time.Second

// Wait is how long the launcher is asked to wait for the hook.
func (h Hook) Wait() time.Duration { return cmp.Or(h.Timeout, HookWait) }

// KindOf returns what one of the launcher's events means; Ignored if we do not use it.
func (s *Spec) KindOf(native string) Kind {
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

// Profile returns the profile kept in dir.
func (s *Spec) Profile(dir string) Profile {
	name := strings.TrimLeft(strings.TrimPrefix(filepath.Base(dir), path.Base(s.Folder)), ".-_")
	return Profile{s.Name, name, dir}
}

// Current returns the profile that the launcher would use in this environment.
func (s *Spec) Current(user string, getenv Getenv) Profile {
	dir := getenv(s.Variable)
	if dir == "" {
		return s.Profile(filepath.Join(user, s.Folder))
	}
	if s.VariableAbove {
		dir = filepath.Join(dir, path.Base(s.Folder))
	}
	if full, err := filepath.Abs(dir); err == nil {
		dir = full
	}
	return s.Profile(dir)
}

// isProfile reports whether dir is named like one of the user's profiles: the default one, or one beside it such as ~/.claude-work.
func (s *Spec) isProfile(user, dir string) bool {
	usual := filepath.Join(user, s.Folder)
	canBeNamed := s.Variable != "" && !s.VariableAbove
	return dir == usual || canBeNamed && filepath.Dir(dir) == filepath.Dir(usual) && strings.HasPrefix(dir, usual+"-")
}

// WithinProfile returns a file's name within the profile that holds it, with slashes; empty if none does.
func (s *Spec) WithinProfile(user, file string) string {
	for dir := filepath.Dir(file); len(dir) > len(user); dir = filepath.Dir(dir) {
		if s.isProfile(user, dir) {
			return filepath.ToSlash(file[len(dir)+1:])
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return ""
}

// Profiles returns the current profile, and then the others in use.
func (s *Spec) Profiles(user string, getenv Getenv) []Profile {
	all := []Profile{s.Current(user, getenv)}
	above := filepath.Dir(filepath.Join(user, s.Folder))
	entries, _ := os.ReadDir(above) // with none, there are no others
	for _, entry := range entries {
		p := s.Profile(filepath.Join(above, entry.Name()))
		if slices.Contains(all, p) || !s.isProfile(user, p.Dir) {
			continue
		}
		// Other tools keep folders with such names too, but not with a launcher's files in them.
		if exists(p.Path(s.HooksFile)) || s.TranscriptsFolder != "" && exists(p.Path(s.TranscriptsFolder)) {
			all = append(all, p)
		}
	}
	return all
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// ProfileOf goes by the transcript's path where it can, since a project can set a hook's environment.
func (s *Spec) ProfileOf(transcript string, getenv Getenv) Profile {
	dir := transcript
	for range s.TranscriptDepth {
		dir = filepath.Dir(dir)
	}
	if filepath.IsAbs(dir) && filepath.Base(dir) == s.TranscriptsFolder {
		return s.Profile(filepath.Dir(dir))
	}
	return s.Current(cmp.Or(getenv("HOME"), getenv("USERPROFILE")), getenv)
}
