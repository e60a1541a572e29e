package filter

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Syntax is a way of writing regular expressions.
type Syntax uint8

// The syntaxes.
const (
	Basic    Syntax = iota // grep and sed, where "\(" and "\|" are special
	Extended               // nearly everything else
	Fixed                  // plain text
)

// maxExpression bounds the time that compiling takes.
const maxExpression = 2000

// Search is a search for lines, with grep's options.
type Search struct {
	Patterns              []string
	Syntax                Syntax
	FoldCase, Invert      bool
	WholeWords, WholeLine bool
	OnlyMatches           bool
	Before, After         int // lines of context
}

// Regexp compiles the search. It returns nil for one that Go's expressions
// cannot say, such as a look-behind, or that holds a NUL, which marks an unknown part.
func (s Search) Regexp() *regexp.Regexp {
	var choices []string
	for _, pattern := range s.Patterns {
		choices = append(choices, translate(pattern, s.Syntax))
	}
	expr := "(?:" + strings.Join(choices, "|") + ")"
	switch {
	case len(choices) == 0 || len(expr) > maxExpression || strings.Contains(expr, "\x00"):
		return nil
	case s.WholeLine:
		expr = "^" + expr + "$"
	case s.WholeWords:
		expr = `\b` + expr + `\b`
	}
	if s.FoldCase {
		expr = "(?i)" + expr
	}
	compiled, _ := regexp.Compile("(?m)" + expr) // nil if it is not understood
	return compiled
}

// translate spells a pattern as Go does.
func translate(pattern string, syntax Syntax) string {
	if syntax == Fixed {
		return regexp.QuoteMeta(pattern)
	}
	const swapped = "(){}|+?" // in the basic syntax these are special only after a backslash
	var b strings.Builder
	for i := 0; i < len(pattern); i++ {
		piece := pattern[i : i+1]
		if piece == `\` && i+1 < len(pattern) {
			piece = pattern[i : i+2]
			i++
		}
		last := piece[len(piece)-1:]
		switch {
		case piece == `\<` || piece == `\>`:
			piece = `\b`
		case syntax != Basic || !strings.Contains(swapped, last):
		case piece == last:
			piece = `\` + last
		default:
			piece = last
		}
		b.WriteString(piece)
	}
	return b.String()
}

// Filter returns what the search prints.
func (s Search) Filter() Filter {
	compile := sync.OnceValue(func() *regexp.Regexp { return s.withoutLookarounds().Regexp() })
	return Filter{edits: s.OnlyMatches, apply: func(text string) string {
		expr := compile()
		switch {
		case expr == nil:
			return text
		case s.OnlyMatches:
			return strings.Join(expr.FindAllString(text, -1), "\n")
		}
		return s.linesOf(text, expr)
	}}
}

// withoutLookarounds turns a look behind at the start of a Perl pattern, or ahead at its end, into part of the match.
// Go has no such thing, and this finds the same lines and shows no less of them.
func (s Search) withoutLookarounds() Search {
	if s.Syntax != Extended || s.WholeLine || s.WholeWords || len(s.Patterns) != 1 {
		return s
	}
	pattern := strings.Replace(s.Patterns[0], `\K`, "", 1)
	if rest, looksBehind := strings.CutPrefix(pattern, "(?<="); looksBehind {
		pattern = "(?:" + rest
	}
	if before, ahead, looksAhead := strings.Cut(pattern, "(?="); looksAhead && strings.IndexByte(ahead, ')') == len(ahead)-1 {
		pattern = before + "(?:" + ahead
	}
	s.Patterns = []string{pattern}
	return s
}

// linesOf returns the lines that match, with their context.
func (s Search) linesOf(text string, expr *regexp.Regexp) string {
	lines := slices.Collect(strings.Lines(text))
	var b strings.Builder
	next := 0 // the first line not yet printed
	for i, line := range lines {
		if expr.MatchString(strings.TrimSuffix(line, "\n")) == s.Invert {
			continue
		}
		for next = max(next, i-s.Before); next < len(lines) && next-i <= s.After; next++ {
			b.WriteString(lines[next])
		}
	}
	return b.String()
}
