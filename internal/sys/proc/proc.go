// Package proc identifies, lists and starts processes, and measures the machine they run on.
package proc

import (
	"os"
	"slices"
	"strings"
)

// ID names one process for ever: a pid alone is used again.
type ID struct {
	Boot    string `json:"boot,omitempty"` // empty where Started is a clock time
	PID     int    `json:"pid"`
	Started int64  `json:"started"` // in the system's own unit
}

type info struct {
	ID
	parent int
	name   string
}

// Of identifies the running process with this pid. It is zero if there is none.
func Of(pid int) ID {
	p, _ := inspect(pid)
	return p.ID
}

// Gone reports whether the process is known to have ended. Nothing is known of the zero ID.
func (id ID) Gone() bool { return id.PID != 0 && Of(id.PID) != id }

var shells = []string{"sh", "bash", "dash", "zsh", "fish", "ksh", "ash"}

// Caller identifies the program that started this one, looking past the shell it used.
func Caller() ID {
	p, ok := inspect(os.Getppid())
	if ok && slices.Contains(shells, strings.TrimPrefix(p.name, "-")) {
		p, _ = inspect(p.parent)
	}
	return p.ID
}
