package catalog

import (
	"cmp"
	"slices"
	"strings"
)

// Call is a command line together with the entry that describes it.
type Call struct {
	*Program
	Name    string   // the entry's name, such as "go mod tidy"
	Args    []string // the arguments after the last subcommand in Name
	Earlier []Flag   // the flags before that subcommand
}

// Options sorts the call's arguments into flags and operands. The flags include those before a subcommand.
func (c Call) Options() Options {
	o := c.Style().Parse(c.Args)
	if len(c.Earlier) > 0 {
		o.Flags = slices.Concat(c.Earlier, o.Flags)
	}
	return o
}

// Style returns how the program reads its flags.
func (p *Program) Style() Style {
	values := p.Values
	for _, more := range [...]Words{p.Chdir, p.Out, p.Into, p.Code, p.ReadFrom, p.Uses, p.Sends, p.Target} {
		values = values.With(more)
	}
	return Style{Values: values, Attached: p.Attached, WholeFlags: p.WholeFlags, InOrder: p.InOrder || p.Runs > 0}
}

// BeforeSubcommand sorts args up to the first operand, which may be a subcommand.
func (p *Program) BeforeSubcommand(args []string) Options {
	style := p.Style()
	style.Values, style.InOrder = style.Values.With(p.Leading), true
	if len(args) > 0 && strings.HasPrefix(args[0], "+") { // a toolchain, as in "cargo +nightly"
		args = args[1:]
	}
	return style.Parse(args)
}

// Find returns the entry with the longest name that fits a command line and
// that wanted accepts. Flags may stand between the subcommands. Each caller
// wants its own fields, so that what is known of "go" still holds for
// "go install" when the longer entry speaks of something else.
func Find(program string, args []string, wanted func(*Program) bool) (best Call, found bool) {
	c, more := Call{Program: Lookup(program), Name: program, Args: args}, true
	for more {
		if wanted(c.Program) {
			best, found = c, true
		}
		c, more = c.next()
	}
	return best, found
}

// next moves on to the entry that this one is the same as, or else to its subcommand's.
func (c Call) next() (Call, bool) {
	above := c.Program
	same := cmp.Or(c.SameAs, withoutVersion(c.Name))
	isAlias := same != c.Name
	switch {
	case isAlias:
		c.Name = same
	case !c.hasSubcommands:
		return c, false
	default:
		o := c.BeforeSubcommand(c.Args)
		if len(o.Operands) == 0 {
			return c, false
		}
		c.Name, c.Args = c.Name+" "+o.Operands[0], o.Operands[1:]
		c.Earlier = slices.Concat(c.Earlier, o.Flags)
	}
	c.Program = Lookup(c.Name)
	c.exists = c.exists || isAlias
	c.Values, c.Chdir = c.Values.With(above.Values), c.Chdir.With(above.Chdir)
	c.WholeFlags = c.WholeFlags || above.WholeFlags
	if len(above.Synonyms) > 0 {
		c.Synonyms = slices.Concat(c.Synonyms, above.Synonyms)
	}
	c.Role = cmp.Or(c.Role, above.Role)
	return c, true
}

// withoutVersion returns "python" for "python3.12", and any name that has no version as it is.
func withoutVersion(name string) string {
	stem := strings.TrimRight(name, "0123456789.-")
	if stem != name && Lookup(stem).Versioned {
		return stem
	}
	return name
}

// Usual returns the name that a program's versions and ports share: "python" for "python3.12", "sed" for "gsed".
func Usual(program string) string {
	program = withoutVersion(program)
	return cmp.Or(Lookup(program).SameAs, program)
}

// Knows reports whether the catalogue has anything on a program.
func Knows(program string) bool { return Lookup(withoutVersion(program)).Exists() }
