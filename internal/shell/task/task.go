// Package task works out which command lines a project's task runs, for make,
// just, Task, package.json, and the runners that keep their tasks in TOML. It runs nothing.
package task

import (
	"strings"
	"time"

	"bailiff/internal/sys/words"
)

// Host is the folder that a task is run in.
type Host interface {
	// Spend charges for work, and reports whether more of it is allowed.
	Spend(units int) bool
	// Script returns the text of a file, or false if it cannot be had.
	Script(name string) (string, bool)
	// Modified returns when a file last changed, or false if it does not exist or the line has written it.
	Modified(name string) (time.Time, bool)
	Glob(pattern string) []string
	// Variable returns a variable of the environment, as far as the line shows it.
	Variable(name string) (value string, known bool)
}

// Plan is what a run would do.
type Plan struct {
	Goals []string // the tasks that were asked for
	// Lines holds what is run, each in a shell of its own. It may start with make's marks, such as "-" for a line that may fail.
	Lines []string
}

const (
	maxDepth    = 12  // files, and conditions, within one another
	maxChain    = 600 // tasks that need one another
	commandCost = 4
)

// recipe is one task.
type recipe struct {
	needs, lines []string
	params       []string
	dir          string
}

// book holds the tasks and the variables of one file.
type book struct {
	Host
	vars    map[string]string
	given   map[string]bool // on the command line, which wins
	recipes map[string]*recipe
	first   string
	depth   int
}

func newBook(host Host) *book {
	return &book{Host: host, vars: map[string]string{}, given: map[string]bool{}, recipes: map[string]*recipe{}}
}

// goals takes the assignments out of operands, and returns the rest.
func (m *book) goals(operands []string) (goals []string) {
	for _, word := range operands {
		if name, value, ok := strings.Cut(word, "="); ok {
			m.vars[name], m.given[name] = value, true
		} else if strings.Trim(word, "0123456789") != "" { // not the number after -j
			goals = append(goals, word)
		}
	}
	return goals
}

func listed(list words.Set, word string) bool { return list.Has(word) }
