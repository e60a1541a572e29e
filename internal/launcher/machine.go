package launcher

import (
	"path/filepath"
	"runtime"
	"strings"

	"bailiff/internal/sys/files"
)

// Machine is what an adapter needs in order to tell whether our hooks would run.
type Machine struct {
	User    string // the user's home
	Project string // the current folder
	Program string // the path of the installed hook
	Getenv  Getenv
}

// Obstacle is something that keeps our hooks from running. Launchers report none of these.
type Obstacle struct {
	Path     string // the file that has it, if any
	Why, Fix string
	// Shell says that it is in the user's shell, and so belongs to no one profile.
	// Sometimes says that it does not concern every session.
	Shell, Sometimes bool
}

// SystemFolder picks the folder in which a launcher keeps system-wide settings on this system.
// BAILIFF_SYSTEM_ROOT moves them all, so that a test does not depend on the machine it runs on.
func (m Machine) SystemFolder(linux, mac, windows string) string {
	folder := linux
	switch runtime.GOOS {
	case "darwin":
		folder = mac
	case "windows":
		folder = windows
	}
	return m.Getenv("BAILIFF_SYSTEM_ROOT") + folder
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

// IsOn reports whether the value of a variable or a setting turns something on.
func IsOn(value string) bool { return value == "1" || value == "true" }

// MaxSettings bounds what is read of a settings file.
const MaxSettings = 16 << 20

// ReadText returns a settings file as a person would read it; empty if it cannot be read.
func ReadText(path string) string {
	data, _ := files.Read(path, MaxSettings)
	return files.Text(data)
}
