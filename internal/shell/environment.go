package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"bailiff/internal/shell/filter"
)

// Environment is the path of a [Read] of the variables that the shell inherits. Its text is a NAME=value on each line.
const Environment = "/proc/self/environ"

// inherited returns the inherited variables that f picks. They become a Read only if they are passed on.
func (a *analyzer) inherited(f filter.Filter) contents {
	if a.Getenv == nil || a.at.machine != nil || len(a.e.Reads) >= maxReads/2 {
		return nil
	}
	r := Read{Path: Environment, Real: Environment, Command: a.at.parent, filter: f}
	return contents{{r, -1}}
}

// inheritedValue returns what one variable holds of the environment, unless the line has set it.
func (a *analyzer) inheritedValue(name string) contents {
	if a.Getenv == nil || a.lookup(name) != nil {
		return nil
	}
	value := a.Getenv(name)
	if value == "" || strings.HasPrefix(value, "/") { // a path is no credential
		return nil
	}
	return a.inherited(filter.Only(value))
}

// printInherited prints the inherited variables that are named, or all of them.
func (a *analyzer) printInherited(names []string) {
	if len(names) == 0 {
		a.pass(a.inherited(filter.Filter{}))
	}
	for _, name := range names {
		a.pass(a.inheritedValue(name))
	}
}

// givesWholeValue tells $X and ${X:-unset} from ${#X}, ${X:0:4} and ${X:+set}.
func givesWholeValue(p *syntax.ParamExp) bool {
	return !p.Length && p.Slice == nil && p.Repl == nil && (p.Exp == nil || listed("- :- = := ? :?", p.Exp.Op.String()))
}
