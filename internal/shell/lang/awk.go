package lang

import (
	"strings"

	"bailiff/internal/shell/lex"
)

// Awk is what an awk program does besides printing.
type Awk struct {
	Writes []string
	Reads  []string // with getline
	Starts []string // lines for a shell
	Opaque bool     // it starts programs
}

// ReadAwk reads a program, given the NAME=value of each -v.
func ReadAwk(code string, settings []string) Awk {
	var found Awk
	r := reader{tokens: tokenize(&awkLanguage, code)}
	printing, depth := false, 0
	for ; r.i < len(r.tokens); r.i++ {
		switch t := r.peek(0); {
		case t.kind == literal:
		case t.text == "print" || t.text == "printf":
			printing, depth = true, 0
		case t.text == "(":
			depth++
		case t.text == ")":
			depth--
		case t.text == ";" || t.text == "}" || t.text == "\n":
			printing = false
		case t.text == "system" && r.peek(2).kind == literal:
			found.Opaque = true
			found.Starts = append(found.Starts, awkText(r.tokens[r.i+2:], settings))
		case t.text == "system" || t.text == "|":
			found.Opaque = true
			found.Starts = append(found.Starts, r.pipedCommand()...)
		case t.text == "<" && (r.is(-1, "getline") || r.is(-2, "getline")):
			found.Reads = append(found.Reads, awkText(r.tokens[r.i+1:], settings))
		case printing && depth == 0 && t.text == ">" && !r.is(1, ">"):
			found.Writes = append(found.Writes, awkText(r.tokens[r.i+1:], settings))
		}
	}
	return found
}

// pipedCommand returns the command that is spelled out beside a pipe: "date" | getline, or print | "sort".
func (r *reader) pipedCommand() []string {
	command := r.peek(1)
	if r.is(1, "getline") {
		command = r.peek(-1)
	}
	if command.kind != literal || !r.is(0, "|") || r.is(-1, "|") {
		return nil
	}
	return []string{command.text}
}

// awkText returns the value of the strings and variables that tokens start with.
func awkText(tokens []token, settings []string) string {
	text := ""
	for _, t := range tokens[:min(len(tokens), 16)] {
		value := lex.Unknown
		switch {
		case t.kind == literal:
			value = t.text
		case t.text == "(":
			continue
		case t.kind == mark && strings.Contains(");}\n", t.text):
			return text
		}
		for _, setting := range settings {
			if given, ok := strings.CutPrefix(setting, t.text+"="); ok && t.kind == identifier {
				value = given
			}
		}
		text += value
	}
	return text
}
