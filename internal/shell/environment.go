package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"bailiff/internal/shell/filter"
	"bailiff/internal/shell/lang"
	"bailiff/internal/shell/lex"
)

// Environment is the path of a [Read] of the variables that the shell inherits. Its text is a NAME=value on each line.
const Environment = lang.Environment

// emptied is the name of a binding that is there when "env -i" has dropped all that was inherited.
const emptied = "env -i"

// inherited returns the inherited variables that f picks. They become a Read only if they are passed on.
func (a *analyzer) inherited(f filter.Filter) contents {
	if a.Getenv == nil || a.at.machine != nil || len(a.e.Reads) >= maxReads/2 || a.lookup(emptied) != nil {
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

// inheritedWhere returns the inherited variables whose names fit, without those that the line has unset or given another value.
func (a *analyzer) inheritedWhere(fits func(name string) bool) contents {
	names := a.sh.names
	return a.inherited(filter.Lines(func(line string) bool {
		name, _, _ := strings.Cut(line, "=")
		b := a.lookupIn(names, name)
		return fits(name) && (b == nil || !Known(strings.Join(b.values, "")))
	}))
}

func anyName(string) bool { return true }

// printInherited prints the inherited variables that are named, or all of them.
func (a *analyzer) printInherited(names []string) {
	if len(names) == 0 {
		a.pass(a.inheritedWhere(anyName))
	}
	for _, name := range names {
		a.pass(a.inheritedValue(name))
	}
}

// givesWholeValue tells $X and ${X:-unset} from ${#X}, ${X:0:4} and ${X:+set}.
func givesWholeValue(p *syntax.ParamExp) bool {
	return !p.Length && p.Slice == nil && p.Repl == nil && (p.Exp == nil || listed("- :- = := ? :?", p.Exp.Op.String()))
}

// env runs a command, or without one prints the environment.
func (a *analyzer) env(c invocation) result {
	empties := c.Has("-i --ignore-environment")
	if c.Operand(0) == "-" { // an old spelling of -i
		c.options, empties = c.Style().Parse(c.Operands[1:]), true
	}
	return a.subshell(func() result {
		if empties && len(a.quotedIn(c.Operands...)) == 0 { // otherwise a variable is handed on
			a.set(emptied)
		}
		for _, name := range c.All("-u --unset") {
			a.set(name)
		}
		return a.envCommand(c)
	})
}

func (a *analyzer) envCommand(c invocation) result {
	if code := c.Value(c.Code); code != "" { // all that comes after -S follows its words, flags too
		at := slices.IndexFunc(c.Args, func(arg string) bool { return strings.HasSuffix(arg, code) })
		return a.newShell("", code+" "+lex.Quote(c.Args[at+1:]))
	}
	if slices.ContainsFunc(c.Operands, func(word string) bool { return !strings.Contains(word, "=") }) {
		return a.byEntry(c)
	}
	for _, assignment := range c.Operands {
		name, value, _ := strings.Cut(assignment, "=")
		a.set(name, value)
	}
	a.printVariables(nil)
	return result{}
}
