package command

import (
	"path"
	"slices"
	"strings"

	"bailiff/internal/catalog"
)

// form is one way of spelling a command, or a pattern.
type form struct {
	program string
	args    []string
	// literal says that it is compared only word for word, since its usual form tells options from operands better.
	literal bool
	// In the usual form, entry is the catalogue's, and the first so many arguments are its subcommands.
	entry       *catalog.Program
	subcommands int
}

func isOption(word string) bool { return len(word) > 1 && word[0] == '-' }

// isBare reports whether the form says nothing of the program's arguments.
func (f form) isBare() bool {
	return !slices.ContainsFunc(f.args, func(arg string) bool { return arg != "*" })
}

func (f form) isScript() bool { return path.Ext(f.program) != "" }

// isSpecific reports whether what a launcher starts means the same under any other. "yarn rm x" does not start rm.
func (f form) isSpecific() bool {
	if strings.HasPrefix(f.program, "*") || f.program == "test" || catalog.Lookup(f.program).Role == catalog.Editor {
		return false
	}
	return f.isScript() || !f.isBare()
}

// launched returns what an interpreter or a runner such as npx starts.
func (f form) launched() (form, bool) {
	call, ok := catalog.Find(f.program, f.args, func(p *catalog.Program) bool { return p.Launcher })
	if !ok {
		return form{}, false
	}
	style := call.Style()
	style.InOrder = true
	o := style.Parse(call.Args)
	if len(o.Operands) == 0 || o.Has(call.Unless.With(call.Code)) || isShell(f.program) && o.Has("-c -n -s") {
		return form{}, false
	}
	return form{program: path.Base(o.Operands[0]), args: o.Operands[1:]}, true
}

// usual returns the form that a command's spellings share: the program and its
// subcommands by their usual names, then the arguments, then the flags that came before a subcommand.
func (f form) usual() form {
	call, ok := catalog.Find(f.program, f.args, (*catalog.Program).Exists)
	if !ok {
		return f
	}
	args := joinValues(call.Style(), call.Args)
	for _, flag := range call.Earlier {
		args = append(args, spell(flag))
	}
	return formOf(call.Program, call.Name, args)
}

func formOf(entry *catalog.Program, name string, args []string) form {
	names := strings.Fields(name)
	return form{program: names[0], args: append(names[1:], args...), entry: entry, subcommands: len(names) - 1}
}

// meant returns a usual form with its shorthands spelled out: "git push --force main" for "git push +main".
func (f form) meant() form {
	if f.entry == nil || len(f.entry.Means) == 0 {
		return f
	}
	name, args := f.program+" "+strings.Join(f.args[:f.subcommands], " "), f.args[f.subcommands:]
	for _, m := range f.entry.Means {
		name, args = m.Apply(name, args)
	}
	return formOf(f.entry, name, args)
}

func spell(flag catalog.Flag) string {
	if flag.Value == "" {
		return flag.Name
	}
	return flag.Name + "=" + flag.Value
}

// joinValues makes one word of each flag that takes a value, so that the value is taken for nothing else.
func joinValues(style catalog.Style, args []string) []string {
	var joined []string
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			return append(joined, args[i:]...)
		}
		takesNext := i+1 < len(args) && len(style.Parse([]string{args[i], "value"}).Operands) == 0
		if !takesNext {
			joined = append(joined, args[i])
			continue
		}
		for _, flag := range style.Parse(args[i : i+2]).Flags {
			joined = append(joined, spell(flag))
		}
		i++
	}
	return joined
}

// withPaths returns the form with each operand spelled another way.
func (f form) withPaths(respell func(string) string) form {
	f.args = slices.Clone(f.args)
	for i := f.subcommands; i < len(f.args); i++ {
		if !isOption(f.args[i]) {
			f.args[i] = respell(f.args[i])
		}
	}
	return f
}
