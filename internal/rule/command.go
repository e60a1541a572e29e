package rule

import (
	"path"
	"slices"
	"strings"

	"bailiff/internal/sys/plain"
)

// Runs reports whether a simple command is one that a no-run pattern names. A
// pattern also covers the same command with more arguments, and with its options in another order.
func Runs(pattern, program string, args []string) bool {
	first, rest, _ := strings.Cut(pattern, " ")
	if first != "" && !strings.HasSuffix(first, "/*") {
		first = path.Base(first)
	}
	if bare := strings.TrimRight(program, "0123456789."); bare != "" && !plain.Wildcard(first, program) && plain.Wildcard(first, bare) {
		program = bare // pip3, python3.12
	}
	if !strings.Contains(first, "*") && first != program {
		return false
	}
	if (program == "npm" || program == "pnpm" || program == "bun") && len(args) > 0 && (args[0] == "i" || args[0] == "add" && program == "npm") &&
		Runs(pattern, program, append([]string{"install"}, args[1:]...)) {
		return true // the tool's own alias
	}
	if program == "git" || program == "gh" || program == "glab" {
		args = withoutMentions(args)
	}
	if starts(strings.TrimSpace(first+" "+rest), program, args) {
		return true
	}
	words, options := splitPattern(rest)
	if strings.Contains(first, "*") || slices.ContainsFunc(options, func(o option) bool { return !o.in(args) }) {
		return false
	}
	pattern = strings.Join(append([]string{first}, words...), " ")
	// What comes before the subcommand is options, and any of them may have a value.
	for i, arg := range args {
		if isOption(arg) {
			continue
		}
		if starts(pattern, program, slices.DeleteFunc(slices.Clone(args[i:]), isOption)) {
			return true
		}
		if i == 0 || !isOption(args[i-1]) || strings.Contains(args[i-1], "=") || isSubcommand(arg) || i > 20 {
			return false
		}
	}
	return starts(pattern, program, nil)
}

// withoutMentions takes out of each message the options that it only talks about.
func withoutMentions(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if words := strings.Fields(arg); len(words) > 1 && strings.Contains(arg[1:], "-") {
			for j, word := range words {
				if j > 0 || !isOption(word) {
					words[j] = strings.TrimLeft(word, "-`'\"(")
				}
			}
			args[i] = strings.Join(words, " ")
		}
	}
	return args
}

func starts(pattern, program string, args []string) bool {
	line := strings.Join(append([]string{program}, args...), " ")
	return plain.Wildcard(pattern, line) || plain.Wildcard(pattern+" *", line) || strings.HasSuffix(pattern, " *") && plain.Wildcard(pattern, line+" ")
}

func isOption(word string) bool { return len(word) > 1 && word[0] == '-' }

// isSubcommand knows words that are not taken for the value of the option before them.
func isSubcommand(word string) bool {
	switch word {
	case "run", "run-script", "exec", "help", "get", "describe", "logs", "show", "list", "info", "view", "search", "explain", "test", "plan":
		return true
	}
	return false
}

// An option is one that a pattern asks for.
type option struct{ name, value string }

func splitPattern(pattern string) (words []string, options []option) {
	fields := strings.Fields(pattern)
	for i := 0; i < len(fields); i++ {
		name, value, _ := strings.Cut(fields[i], "=")
		switch {
		case !isOption(name) || name == "--":
			words = append(words, fields[i])
		case value == "" && (name[1] == '-' || len(name) == 2) && i+1 < len(fields) && !isOption(fields[i+1]) && fields[i+1] != "*" && !isSwitch(name):
			i++
			options = append(options, option{name, fields[i]})
		case name[1] != '-' && len(strings.TrimRight(name, "*")) <= 4 && value == "":
			for _, letter := range strings.TrimRight(name[1:], "*") {
				options = append(options, option{"-" + string(letter), ""})
			}
		default:
			options = append(options, option{name, value})
		}
	}
	return words, options
}

// synonyms are the options that nearly every program spells in the same two ways.
var synonyms = [][]string{{"-f", "--force"}, {"-r", "-R", "--recursive"}, {"-g", "--global"}, {"-y", "--yes"}}

func isSwitch(name string) bool {
	return slices.ContainsFunc(synonyms, func(names []string) bool { return slices.Contains(names, name) })
}

func (o option) in(args []string) bool {
	names := []string{o.name}
	for _, same := range synonyms {
		if slices.Contains(same, strings.TrimRight(o.name, "*")) {
			names = append(names, same...)
		}
	}
	for i, arg := range args {
		if arg == "--" {
			break
		}
		name, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		cluster := isOption(name) && name[1] != '-' && len(name) <= 5 && o.value == ""
		for _, want := range names {
			if (plain.Wildcard(want, name) || cluster && len(want) == 2 && strings.Contains(name, want[1:])) && (o.value == "" || plain.Wildcard(o.value, value)) {
				return true
			}
		}
	}
	return false
}
