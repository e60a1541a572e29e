// Package catalog is what Bailiff knows of programs: their options, what they
// read, write and destroy, and the acts that they perform.
//
// The knowledge is in the TOML files under data/, whose keys are the fields of
// [Program]. "go generate ./internal/catalog" turns each file into a switch
// statement, because the hook cannot afford to parse a file or build a map.
// CONTRIBUTING.md shows how to add a program.
package catalog

//go:generate go run -tags nodata ./gen

import (
	"iter"
	"slices"
	"strings"

	"bailiff/internal/sys/words"
)

// Words is a list with a space between each two members. In a data file it may
// run over several lines, and "$name" stands for a list in a [lists] table.
type Words = words.Set

// Program is the entry for a program, or for one of its subcommands, such as "go mod tidy".
//
// Besides its TOML key, a field's tag may say:
//   - oneof:"a b c": each word of the value must be one of these.
//   - catalog:"joined": the words of several entries for one name add up. Without it, only one entry
//     may set the field, unless it is a list, whose elements add up.
//   - catalog:"indexed": [With] can list the programs that have it.
type Program struct {
	Syntax
	Effects
	Checks
	Dangers

	hasSubcommands bool // a longer name begins with this one
}

// Syntax says how a program reads its arguments. A subcommand also takes the flags of the names above it.
type Syntax struct {
	// Values holds the flags that take a value. Those named by out, into, chdir and code need not be repeated.
	Values Words `toml:"values" catalog:"joined"`
	// Chdir holds the flags that name the folder to work in.
	Chdir Words `toml:"chdir" catalog:"joined"`
	// WholeFlags says that "-abc" is one flag, not three.
	WholeFlags bool `toml:"whole-flags"`
}

// Example is a command line, with what should be made of it. Tests run every one.
type Example struct {
	Run string `toml:"run"`

	EffectsExample
	ChecksExample
	DangersExample
}

// Lookup returns the entry with exactly this name. It is empty if there is none.
func Lookup(name string) *Program {
	p := new(Program)
	fill(name, p)
	return p
}

// With yields each name whose entry sets an indexed field, given by its TOML key.
func With(key string) iter.Seq2[string, *Program] {
	return func(yield func(string, *Program) bool) {
		for _, names := range index(key) {
			for name := range strings.Lines(names) {
				name = strings.TrimSuffix(name, "\n")
				if !yield(name, Lookup(name)) {
					return
				}
			}
		}
	}
}

// Call is a command line together with the entry that describes it.
type Call struct {
	*Program
	Name string   // the entry's name, such as "go mod tidy"
	Args []string // the arguments, without the subcommands in Name
}

// Options sorts the call's arguments into flags and operands.
func (c Call) Options() Options { return c.Style().Parse(c.Args) }

// Style returns how the program reads its flags.
func (p *Program) Style() Style {
	return Style{
		Values:     p.Values.With(p.Chdir).With(p.Out).With(p.Into).With(p.Code),
		WholeFlags: p.WholeFlags,
		InOrder:    p.Runs > 0,
	}
}

// Find returns the entry with the longest name that fits a command line and
// that wanted accepts. Flags may stand between the subcommands. Each caller
// wants its own fields, so that what is known of "go" still holds for
// "go install" when the longer entry speaks of something else.
func Find(program string, args []string, wanted func(*Program) bool) (call Call, found bool) {
	name, p := program, Lookup(program)
	var passed []string // the flags before the subcommands
	for {
		if wanted(p) {
			call, found = Call{Program: p, Name: name, Args: args}, true
			if len(passed) > 0 {
				call.Args = slices.Concat(passed, args)
			}
		}
		if !p.hasSubcommands {
			return call, found
		}
		next := p.subcommandAt(args)
		if next < 0 {
			return call, found
		}
		name += " " + args[next]
		passed = append(passed, slices.DeleteFunc(slices.Clone(args[:next]), isToolchain)...)
		args = args[next+1:]

		above := p
		p = Lookup(name)
		p.Values, p.Chdir = p.Values.With(above.Values), p.Chdir.With(above.Chdir)
		p.WholeFlags = p.WholeFlags || above.WholeFlags
	}
}

// subcommandAt returns the index of the first argument that could be a subcommand, or -1.
func (p *Program) subcommandAt(args []string) int {
	style := p.Style()
	style.InOrder = true
	rest := style.Parse(args).Operands
	if len(rest) > 0 && isToolchain(rest[0]) {
		rest = style.Parse(rest[1:]).Operands
	}
	if len(rest) == 0 {
		return -1
	}
	return len(args) - len(rest)
}

// isToolchain reports whether arg picks a version of the program, as in "cargo +nightly".
func isToolchain(arg string) bool { return strings.HasPrefix(arg, "+") }
