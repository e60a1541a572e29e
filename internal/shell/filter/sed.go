package filter

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// SedCommand is one command of a sed script.
type SedCommand struct {
	Name byte
	// Text is the rest of the line after a command such as "w" or "a", and the modifiers of "s".
	Text string

	addresses   []string // a line's number, "$", or "/" and a pattern
	negated     bool
	pattern     string // of "s"
	replacement string
}

// ParseSed splits a script into its commands. The modifiers "w" and "e" of "s" are commands of their own.
func ParseSed(script string) []SedCommand {
	var commands []SedCommand
	var c SedCommand
	for script != "" {
		first, rest := script[0], script[1:]
		switch {
		case strings.IndexByte(" \t\n;,", first) >= 0:
			script = rest
		case first == '!':
			c.negated, script = true, rest
		case strings.IndexByte(`/\$0123456789`, first) >= 0:
			var address string
			address, script = cutAddress(script)
			c.addresses = append(c.addresses, address)
		default:
			c.Name = first
			script = c.cutArguments(rest)
			commands, c = append(commands, c), SedCommand{}
		}
	}
	return commands
}

func cutAddress(script string) (address, rest string) {
	switch {
	case script[0] == '/':
		address, rest = cutDelimited(script[1:], '/')
		return "/" + address, rest
	case script[0] == '\\' && len(script) > 1:
		address, rest = cutDelimited(script[2:], script[1])
		return "/" + address, rest
	}
	rest = strings.TrimLeft(script[1:], "0123456789")
	return script[:len(script)-len(rest)], rest
}

// cutArguments reads what belongs to the command, and returns the rest of the script.
func (c *SedCommand) cutArguments(script string) string {
	switch {
	case (c.Name == 's' || c.Name == 'y') && script != "":
		delimiter := script[0]
		c.pattern, script = cutDelimited(script[1:], delimiter)
		c.replacement, script = cutDelimited(script, delimiter)
		rest := strings.TrimLeft(script, "gpiImM0123456789")
		c.Text, script = script[:len(script)-len(rest)], rest
	case strings.IndexByte("aicrRwW#", c.Name) >= 0:
		c.Text, script = cutDelimited(script, '\n')
	case strings.IndexByte(":btT", c.Name) >= 0:
		script = script[strings.IndexAny(script+";", ";\n"):]
	}
	return script
}

// cutDelimited cuts s at the first delimiter that is not escaped.
func cutDelimited(s string, delimiter byte) (before, after string) {
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case delimiter:
			return s[:i], s[i+1:]
		}
	}
	return s, ""
}

// Sed returns what a script prints. It follows the commands s, p, d and q, and reports false if there are others.
func Sed(commands []SedCommand, syntax Syntax, quiet bool) (Filter, bool) {
	unknown := func(c SedCommand) bool {
		return !strings.Contains("spdq", string(c.Name)) || strings.Trim(c.Text, "gpiI") != "" || strings.Contains(c.replacement, "\x00")
	}
	if len(commands) > maxSedCommands || slices.ContainsFunc(commands, unknown) {
		return Filter{}, false
	}
	edits := slices.ContainsFunc(commands, func(c SedCommand) bool { return c.Name == 's' })
	return Filter{edits: edits, apply: func(text string) string {
		run := sedRun{syntax: syntax, quiet: quiet, compiled: map[string]*regexp.Regexp{}, inRange: make([]bool, len(commands))}
		lines := slices.Collect(strings.Lines(text))
		for i := 0; i < len(lines) && !run.quit; i++ {
			run.number, run.last = i+1, i == len(lines)-1
			run.line(commands, strings.TrimSuffix(lines[i], "\n"))
		}
		if run.failed {
			return text
		}
		return run.out.String()
	}}, true
}

const (
	maxSedCommands = 32
	maxSedLine     = 1 << 20
)

// sedRun is a script on its way through a text.
type sedRun struct {
	syntax   Syntax
	quiet    bool
	compiled map[string]*regexp.Regexp
	inRange  []bool // for each command with two addresses

	number       int // of the line
	last         bool
	out          strings.Builder
	quit, failed bool
}

func (r *sedRun) line(commands []SedCommand, line string) {
	for i, c := range commands {
		if r.quit || r.selects(c, &r.inRange[i], line) == c.negated {
			continue
		}
		switch c.Name {
		case 'd':
			return
		case 'q':
			r.quit = true
		case 'p':
			r.out.WriteString(line + "\n")
		case 's':
			line = r.substitute(c, line)
		}
	}
	if !r.quiet {
		r.out.WriteString(line + "\n")
	}
}

func (r *sedRun) selects(c SedCommand, inRange *bool, line string) bool {
	switch {
	case len(c.addresses) == 0:
		return true
	case *inRange:
		*inRange = !r.isAt(c.addresses[1], line)
		return true
	case r.isAt(c.addresses[0], line):
		*inRange = len(c.addresses) > 1 && number(c.addresses[1], r.number+1) > r.number
		return true
	}
	return false
}

func (r *sedRun) isAt(address, line string) bool {
	if pattern, ok := strings.CutPrefix(address, "/"); ok {
		expr := r.compile(pattern, false)
		return expr != nil && expr.MatchString(line)
	}
	return address == "$" && r.last || address == strconv.Itoa(r.number)
}

// compile gives up the run if the pattern is not understood.
func (r *sedRun) compile(pattern string, foldCase bool) *regexp.Regexp {
	key := strconv.FormatBool(foldCase) + pattern
	if r.compiled[key] == nil {
		r.compiled[key] = Search{Patterns: []string{pattern}, Syntax: r.syntax, FoldCase: foldCase}.Regexp()
	}
	if r.compiled[key] == nil {
		r.quit, r.failed = true, true
	}
	return r.compiled[key]
}

func (r *sedRun) substitute(c SedCommand, line string) string {
	expr := r.compile(c.pattern, strings.ContainsAny(c.Text, "iI"))
	if expr == nil {
		return line
	}
	if len(line)*len(c.replacement) > maxSedLine {
		r.quit, r.failed = true, true
		return line
	}
	count := 1
	if strings.Contains(c.Text, "g") {
		count = -1
	}
	matches, template := expr.FindAllStringSubmatchIndex(line, count), templateOf(c.replacement)
	var edited []byte
	done := 0
	for _, match := range matches {
		edited = expr.ExpandString(append(edited, line[done:match[0]]...), template, line, match)
		done = match[1]
	}
	line = string(edited) + line[done:]
	if len(matches) > 0 && strings.Contains(c.Text, "p") {
		r.out.WriteString(line + "\n")
	}
	return line
}

// templateOf spells a replacement as Go does.
func templateOf(replacement string) string {
	var b strings.Builder
	for i := 0; i < len(replacement); i++ {
		escaped := replacement[i] == '\\' && i+1 < len(replacement)
		if escaped {
			i++
		}
		switch c := replacement[i]; {
		case escaped && c >= '0' && c <= '9':
			b.WriteString("${" + string(c) + "}")
		case escaped && c == 'n':
			b.WriteByte('\n')
		case !escaped && c == '&':
			b.WriteString("${0}")
		case c == '$':
			b.WriteString("$$")
		default:
			b.WriteByte(c)
		}
	}
	return b.String()
}
