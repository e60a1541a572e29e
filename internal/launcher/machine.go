package launcher

import (
	"path/filepath"
	"runtime"
	"strings"

	"bailiff/internal/launcher/jsonl"
	"bailiff/internal/sys/files"
)

// Machine is what an adapter needs in order to tell whether our hooks would run.
type Machine struct {
	User    string // the user's home
	Project string // the current folder
	Program string // the path of the installed hook
	Getenv  Getenv

	// For Untrusted: the file that registers the hooks in question, and the launcher as it is wired there.
	Hooks string
	Wired *Spec
}

// Obstacle is something that keeps our hooks from running. Launchers report none of these.
type Obstacle struct {
	Path     string // the file that has it, if any
	Why, Fix string
	// Shell says that it is in the user's shell, and so belongs to no one profile.
	// Sometimes says that it does not concern every session.
	Shell, Sometimes bool
	Spares           Source // the sources whose hooks run all the same
}

// AskAdministrator is the fix for what only an administrator can change.
const AskAdministrator = "ask whoever manages this machine to run `bailiff init --managed`"

// RootVariable names a folder that stands for / in the paths of system-wide settings.
const RootVariable = "BAILIFF_SYSTEM_ROOT"

// SystemFolder picks the folder in which a launcher keeps system-wide settings on this system.
// RootVariable moves them all, so that a test does not depend on the machine it runs on.
func (m Machine) SystemFolder(linux, mac, windows string) string {
	folder := linux
	switch runtime.GOOS {
	case "darwin":
		folder = mac
	case "windows":
		folder = windows
	}
	if root := m.Getenv(RootVariable); root != "" {
		return filepath.Join(root, strings.TrimPrefix(folder, filepath.VolumeName(folder)))
	}
	return folder
}

// Aliases finds the lines of the user's shell settings that start a program with a flag that skips hooks.
// skipping is given what follows the program's name on a line, and returns that flag or nothing.
func (m Machine) Aliases(program string, skipping func(arguments string) string) (found []Obstacle) {
	for _, name := range []string{".bashrc", ".bash_aliases", ".bash_profile", ".zshrc", ".config/fish/config.fish"} {
		path := filepath.Join(m.User, filepath.FromSlash(name))
		for line := range strings.Lines(ReadText(path)) {
			line, _, _ = strings.Cut(line, "#")
			_, arguments, _ := strings.Cut(line, program)
			if flag := skipping(arguments); flag != "" {
				found = append(found, Obstacle{
					Path: path, Why: "it starts " + program + " with " + flag + ", which skips your hooks",
					Fix: "leave that flag out for the work you want guarded", Shell: true, Sometimes: true,
				})
			}
		}
	}
	return found
}

// AnyFlag makes a function for Aliases that looks for these flags.
func AnyFlag(flags ...string) func(arguments string) string {
	return func(arguments string) string {
		for _, flag := range flags {
			if strings.Contains(arguments, " "+flag) {
				return flag
			}
		}
		return ""
	}
}

// Variables finds which of the variables that make a launcher skip hooks are set.
func (m Machine) Variables(title string, names ...string) (found []Obstacle) {
	for _, name := range names {
		if isOn(m.Getenv(name)) {
			found = append(found, Obstacle{Why: name + " is set, so " + title + " skips hooks", Fix: "unset it", Shell: true})
		}
	}
	return found
}

func isOn(value string) bool { return value == "1" || value == "true" }

// DisablesAllHooks is SwitchesOff for settings in Claude Code's form, which can also set the variables that skip hooks.
func DisablesAllHooks(settings jsonl.Value, variables []string) string {
	if settings.Last("disableAllHooks") == "true" {
		return "it sets disableAllHooks"
	}
	for _, name := range variables {
		if isOn(strings.Trim(string(settings.Last("env", name)), `"`)) {
			return "it sets " + name + ", which skips hooks"
		}
	}
	return ""
}

// ManagedHooksOnly finds the administrator's files that let no user's hooks run.
func ManagedHooksOnly(paths []string) (found []Obstacle) {
	for _, path := range paths {
		if jsonl.Value(ReadText(path)).Last("allowManagedHooksOnly") == "true" {
			found = append(found, Obstacle{Path: path, Why: "it sets allowManagedHooksOnly", Fix: AskAdministrator, Spares: FromManaged})
		}
	}
	return found
}

// MaxSettings bounds what is read of a settings file.
const MaxSettings = 16 << 20

// ReadText returns a settings file as a person would read it; empty if it cannot be read.
func ReadText(path string) string {
	data, _ := files.Read(path, MaxSettings)
	return files.Text(data)
}
