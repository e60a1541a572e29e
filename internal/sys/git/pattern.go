package git

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A pattern picks files in a .gitignore or a .gitattributes. gitignore(5) describes it.
type pattern struct {
	glob                             string // as doublestar spells it
	negated, folders, anchored, fold bool
}

// IgnoresCase reports whether git's patterns ignore case, as they do by default on macOS and Windows.
func (c Config) IgnoresCase() bool { return c.isOn("core.ignorecase") }

func parsePattern(text string, fold bool) pattern {
	p := pattern{fold: fold}
	text, p.negated = strings.CutPrefix(text, "!")
	text, p.folders = strings.CutSuffix(text, "/")
	p.anchored = strings.Contains(text, "/")
	p.glob = globOf(strings.TrimPrefix(text, "/"))
	if strings.HasSuffix(p.glob, "/**") {
		p.glob += "/*" // what is inside, and not the folder itself
	}
	if fold {
		p.glob = strings.ToLower(p.glob)
	}
	return p
}

// matches takes a path from the folder of the pattern's own file.
func (p pattern) matches(name string, folder bool) bool {
	if !p.anchored {
		name = path.Base(name)
	}
	if p.fold {
		name = strings.ToLower(name)
	}
	return (folder || !p.folders) && doublestar.MatchUnvalidated(p.glob, name)
}

// globOf respells what doublestar would read otherwise than git: braces, runs of stars and named classes.
func globOf(text string) string {
	if !strings.ContainsAny(text, "{}[") && !strings.Contains(text, "**") {
		return text
	}
	var glob strings.Builder
	for at := 0; at < len(text); {
		rest := text[at:]
		spelling, size := rest[:1], 1
		switch rest[0] {
		case '\\':
			size = min(2, len(rest))
			spelling = rest[:size]
		case '{', '}':
			spelling = `\` + spelling
		case '*':
			size = len(rest) - len(strings.TrimLeft(rest, "*"))
			if size > 1 && (at == 0 || text[at-1] == '/') && (size == len(rest) || rest[size] == '/') {
				spelling = "**"
			}
		case '[':
			spelling, size = classOf(rest)
		}
		glob.WriteString(spelling)
		at += size
	}
	return glob.String()
}

// classOf respells the class that text starts with, such as [![:digit:]_], and returns how long it was.
func classOf(text string) (class string, size int) {
	class, size = "[", 1
	if strings.HasPrefix(text, "[!") || strings.HasPrefix(text, "[^") {
		class, size = "[!/", 2 // no class matches a slash
	}
	var members strings.Builder
	for first := size; size < len(text); {
		rest := text[size:]
		name, _, _ := strings.Cut(rest[:min(len(rest), len("[:xdigit:]"))], ":]")
		switch {
		case rest[0] == ']' && size > first:
			return class + members.String() + "]", size + 1
		case namedClass(name) != "":
			members.WriteString(namedClass(name))
			size += len(name) + len(":]")
		case rest[0] == '\\' && len(rest) > 1:
			members.WriteString(rest[:2])
			size += 2
		case size == first && (rest[0] == ']' || rest[0] == '-'):
			members.WriteString(`\` + rest[:1])
			size++
		default:
			members.WriteByte(rest[0])
			size++
		}
	}
	return "\x00", len(text) // one that is never closed matches nothing
}

func namedClass(name string) string {
	switch name {
	case "[:alnum":
		return "a-zA-Z0-9"
	case "[:alpha":
		return "a-zA-Z"
	case "[:digit":
		return "0-9"
	case "[:lower":
		return "a-z"
	case "[:upper":
		return "A-Z"
	case "[:xdigit":
		return "a-fA-F0-9"
	case "[:space", "[:blank":
		return " \t"
	}
	return ""
}
