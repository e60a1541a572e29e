package proc

import (
	"path"
	"slices"
	"strings"
	"time"
)

// Process is one of the user's running processes.
type Process struct {
	PID, Parent int
	Name        string // the system's short name for it
	Args        []string
	Since       time.Time
	Memory      int64 // resident bytes; zero if unknown
}

// Runs reports whether the process is the named program, or an interpreter that was given it as its script.
func (p Process) Runs(program string) bool {
	if p.Name == program {
		return true
	}
	for _, arg := range p.Args {
		name := BaseName(arg)
		if name == program {
			return true
		} else if !Interpreter(name) && !strings.HasPrefix(arg, "-") {
			break
		}
	}
	return false
}

// BaseName is a program's name without its folder or ".exe".
func BaseName(program string) string {
	return strings.TrimSuffix(path.Base(strings.ReplaceAll(program, `\`, "/")), ".exe")
}

// Interpreter reports whether the named program only runs the script that it is given.
func Interpreter(name string) bool {
	name = strings.ToLower(strings.TrimRight(name, "0123456789."))
	switch name {
	case "python", "pypy", "node", "nodejs", "tsx", "ts-node", "ruby", "perl", "php":
		return true
	}
	return slices.Contains(shells, name)
}

// Under reports whether ancestor started the process, directly or through others.
func (id ID) Under(ancestor ID) bool {
	p, ok := inspect(id.PID)
	for depth := 0; ok && depth < 64; depth++ {
		if p, ok = inspect(p.parent); ok && p.ID == ancestor {
			return true
		}
	}
	return false
}

// Strain is how hard the machine is working.
type Strain struct {
	FreePercent float64 // of its memory that programs could still be given
	Pressure    bool    // the system itself says that memory is short
	Load        float64 // threads running or ready to, over the last minute where the system keeps that
	Processors  int
}
