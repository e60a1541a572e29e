package command

import (
	"slices"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/words"
)

// fits reports whether a pattern covers the command. It also covers the same
// command with more arguments, and with its options in another order.
func (have form) fits(want form) bool {
	program, ok := have.programAs(want.program)
	if !ok {
		return false
	}
	args := have.args
	if words.Set("git gh glab").Has(program) {
		args = withoutMentions(args)
	}
	if starts(slices.Concat([]string{want.program}, want.args), program, args) {
		return true
	}
	operands, options := want.split()
	lacks := func(o option) bool { return !o.in(args, have.entry) }
	if have.literal || strings.Contains(want.program, "*") || slices.ContainsFunc(options, lacks) {
		return false
	}
	if have.entry != nil && have.entry.AnyOrder && want.entry != nil {
		return hasEach(operands, slices.DeleteFunc(slices.Clone(args), isOption), have.subcommands)
	}
	return hasOperands(append([]string{want.program}, operands...), program, args)
}

// programAs returns the command's program as a pattern would spell it: pip for pip3, and in the pattern's case.
func (have form) programAs(pattern string) (string, bool) {
	unversioned := strings.TrimRight(have.program, "0123456789.")
	switch {
	case plain.Wildcard(pattern, have.program):
		return have.program, true
	case strings.EqualFold(pattern, have.program):
		return pattern, true
	case unversioned != "" && plain.Wildcard(pattern, unversioned):
		return unversioned, true
	}
	return have.program, strings.Contains(pattern, "*") // the star may reach into the arguments
}

// starts reports whether a command starts with the pattern's words.
func starts(words []string, program string, args []string) bool {
	pattern, line := strings.Join(words, " "), strings.Join(append([]string{program}, args...), " ")
	return plain.Wildcard(pattern, line) || plain.Wildcard(pattern+" *", line) || plain.Wildcard(pattern, line+" ")
}

// maxLeading bounds the words that may come before a subcommand.
const maxLeading = 20

// hasOperands is starts for a command without its options. Any of those before the subcommand may have a value.
func hasOperands(pattern []string, program string, args []string) bool {
	const neverValues words.Set = "run run-script exec help get describe logs show list info view search explain test plan"
	for i, arg := range args {
		if isOption(arg) {
			continue
		}
		if starts(pattern, program, slices.DeleteFunc(slices.Clone(args[i:]), isOption)) {
			return true
		}
		mayBeValue := i > 0 && isOption(args[i-1]) && !strings.Contains(args[i-1], "=") && !neverValues.Has(arg)
		if !mayBeValue || i > maxLeading {
			return false
		}
	}
	return starts(pattern, program, nil)
}

// hasEach reports whether each pattern matches an operand. The first so many are subcommands, and must be in their places.
func hasEach(patterns, operands []string, subcommands int) bool {
	for i, pattern := range patterns {
		among := operands[subcommands:]
		if i < subcommands {
			among = operands[i : i+1]
		}
		if pattern != "*" && !slices.ContainsFunc(among, func(operand string) bool { return plain.Wildcard(pattern, operand) }) {
			return false
		}
	}
	return true
}

// withoutMentions takes out of each message the options that it only talks about.
func withoutMentions(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if parts := strings.Fields(arg); len(parts) > 1 && strings.Contains(arg[1:], "-") {
			for j, part := range parts {
				if j > 0 || !isOption(part) {
					parts[j] = strings.TrimLeft(part, "-`'\"(")
				}
			}
			args[i] = strings.Join(parts, " ")
		}
	}
	return args
}

// option is one that a pattern asks for.
type option struct{ name, value string }

// split sorts a pattern's arguments into operands and options.
func (want form) split() (operands []string, options []option) {
	for i := 0; i < len(want.args); i++ {
		name, value, _ := strings.Cut(want.args[i], "=")
		next := ""
		if i+1 < len(want.args) && !isOption(want.args[i+1]) && want.args[i+1] != "*" {
			next = want.args[i+1]
		}
		switch {
		case name == "--" && next != "": // "git checkout -- ." is "git checkout ."
		case !isOption(name) || name == "--":
			operands = append(operands, want.args[i])
		case value == "" && next != "" && (name[1] == '-' || len(name) == 2) && len(synonyms(name, want.entry)) == 1:
			options = append(options, option{name, next}) // for all we know it takes a value
			i++
		case value == "" && name[1] != '-' && len(strings.TrimRight(name, "*")) <= 4:
			for _, letter := range strings.TrimRight(name[1:], "*") {
				options = append(options, option{name: "-" + string(letter)})
			}
		default:
			options = append(options, option{name, value})
		}
	}
	return operands, options
}

// synonyms returns the ways of spelling an option, itself first. entry may be nil.
func synonyms(name string, entry *catalog.Program) []string {
	spelled := strings.TrimRight(name, "*")
	var groups []words.Set
	if entry != nil {
		groups = entry.Synonyms
	}
	takesValue := func(flag string) bool { return entry != nil && entry.Style().Values.Has(flag) }
	// Nearly every program spells these in the same two ways.
	for _, group := range [...]words.Set{"-f --force", "-r -R --recursive", "-g --global", "-y --yes"} {
		if !takesValue(string(group[:2])) {
			groups = append(slices.Clip(groups), group)
		}
	}
	for _, group := range groups {
		if group.Has(spelled) {
			return slices.AppendSeq([]string{name}, group.All())
		}
	}
	return []string{name}
}

// in reports whether the option is among a command's arguments.
func (o option) in(args []string, entry *catalog.Program) bool {
	spellings := synonyms(o.name, entry)
	for i, arg := range args {
		if arg == "--" {
			break
		}
		name, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		isCluster := isOption(name) && name[1] != '-' && len(name) <= 5 && o.value == ""
		spells := func(want string) bool {
			return plain.Wildcard(want, name) || isCluster && len(want) == 2 && strings.Contains(name, want[1:])
		}
		if slices.ContainsFunc(spellings, spells) && (o.value == "" || plain.Wildcard(o.value, value)) {
			return true
		}
	}
	return false
}
