package lex

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// patternText makes "/" an ordinary character and takes away the meaning of
// braces, and of "**", which the shell's own patterns do not have.
func patternText(pattern string) string {
	if !strings.ContainsAny(pattern, "/{}") && !strings.Contains(pattern, "**") {
		return pattern
	}
	var b strings.Builder
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '/':
			b.WriteByte(1)
		case c == '\\' && i+1 < len(pattern) && pattern[i+1] != '/':
			b.WriteString(pattern[i : i+2])
			i++
		case c == '{' || c == '}':
			b.WriteByte('\\')
			b.WriteByte(c)
		case c != '*' || i == 0 || pattern[i-1] != '*':
			b.WriteByte(c)
		}
	}
	return b.String()
}

// Match matches as "case" and "find -path" do: "?" and brackets are special too, and a star also matches a slash.
func Match(pattern, name string) bool {
	if len(pattern) > maxPattern || strings.Count(pattern, "*") > maxStars {
		return false
	}
	ok, _ := doublestar.Match(patternText(pattern), strings.ReplaceAll(name, "/", "\x01")) // a bad pattern matches nothing
	return ok
}

const (
	maxPattern = 4096
	maxStars   = 32
)
