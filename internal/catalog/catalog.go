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
type Program struct {
	Identity
	Syntax
	Effects
	Checks
	Dangers

	exists         bool // an entry has this name
	hasSubcommands bool // a longer name begins with this one
}

// Identity says what a name stands for.
type Identity struct {
	// SameAs is the name whose entry holds for this one too: "npm install" for "npm i".
	SameAs string `toml:"same-as"`
	// Versioned says that the name may have a version after it: python3.12, clang-format-17.
	Versioned bool `toml:"versioned"`
	// Role holds for the program's subcommands too, unless they have their own.
	Role Role `toml:"role" oneof:"editor interpreter package-manager generator formatter"`
	// Launcher says that it only starts what its first operand names, as npx and python do.
	// A rule that names one launcher of a command holds under the others.
	Launcher bool `toml:"launcher"`
	// Language is the language of the code that it runs.
	Language string `toml:"language" oneof:"sh zsh python javascript ruby perl php lua"`
}

// Role is a kind of program.
type Role string

// The roles. Most programs have none.
const (
	Editor         Role = "editor"          // it writes what its caller tells it to: sed, cp, tee, patch
	Interpreter    Role = "interpreter"     // it runs the code that it is given: python, node, sh
	PackageManager Role = "package-manager" // it keeps manifests and lock files
	Generator      Role = "generator"       // it makes files from other files: a compiler, protoc
	Formatter      Role = "formatter"       // it tidies the files that it is given
)

// Syntax says how a program reads its arguments. A subcommand also takes the flags of the names above it.
type Syntax struct {
	// Values holds the flags that take a value. Those that another field names, such as out, need not be repeated.
	Values Words `toml:"values" catalog:"joined"`
	// Chdir holds the flags that name the folder to work in.
	Chdir Words `toml:"chdir" catalog:"joined"`
	// Leading holds the flags that take a value only before the subcommand.
	Leading Words `toml:"leading" catalog:"joined"`
	// Attached holds the short flags whose value, if any, is the rest of their word: sed's "-i.bak".
	Attached Words `toml:"attached"`
	// Shortened holds the long flags that matter to us and that it also takes by their first letters: git's "--har".
	Shortened Words `toml:"shortened"`
	// WholeFlags says that "-abc" is one flag, not three.
	WholeFlags bool `toml:"whole-flags"`
	// InOrder says that the first operand ends the flags.
	InOrder bool `toml:"in-order"`

	// The rest is for matching no-run rules.

	// Synonyms holds groups of flags that mean the same, such as "-n --no-verify".
	Synonyms []Words `toml:"synonyms"`
	// Means holds the arguments that stand for something else.
	Means []Meaning `toml:"means"`
	// AnyOrder says that each operand is a job of its own, as make's goals are.
	AnyOrder bool `toml:"any-order"`
}

// Meaning says what an argument stands for.
type Meaning struct {
	Flag   string `toml:"flag"`   // the argument is this flag
	Prefix string `toml:"prefix"` // or an operand that starts with this mark
	As     string `toml:"as"`     // flags, or the name of another entry
}

// Apply returns a command's name and arguments with the meaning spelled out.
func (m Meaning) Apply(name string, args []string) (string, []string) {
	var plain []string
	for _, arg := range args {
		rest, marked := strings.CutPrefix(arg, m.Prefix)
		switch {
		case m.Prefix != "" && marked && rest != "":
			plain = append(plain, rest, m.As)
		case m.Flag == "" || arg != m.Flag:
			plain = append(plain, arg)
		case strings.HasPrefix(m.As, "-"):
			plain = append(plain, strings.Fields(m.As)...)
		default:
			name = m.As
		}
	}
	return name, plain
}

// Example is a command line, with what should be made of it. Tests run every one.
type Example struct {
	Run string `toml:"run"`

	// NamedBy and NotNamedBy hold no-run patterns that name the line, and that do not.
	NamedBy    []string `toml:"named-by"`
	NotNamedBy []string `toml:"not-named-by"`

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

// Exists reports whether the name has an entry, or is the start of one's name.
func (p *Program) Exists() bool { return p.exists || p.hasSubcommands }
