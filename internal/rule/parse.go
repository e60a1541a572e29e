package rule

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"bailiff/internal/sys/plain"
)

const (
	maxLine   = 2000 // bytes in one condition
	maxBraces = 6    // {a,b} groups in one glob: each one multiplies the work of a match
)

// Parse reads one condition, as a person would type it.
func Parse(line string) (Rule, error) {
	if len(line) > maxLine {
		return Rule{}, fmt.Errorf("the line is longer than %d bytes: split it into several rules", maxLine)
	}
	r := Rule{Origin: FromBlock}
	line, reason, _ := cutOutside(tidy(line), " #")
	line, r.Reason = unquote(line), strings.TrimSpace(reason)
	if word, rest := firstWord(line); word == "ask" {
		r.Ask, line = true, rest
	}
	rest, err := r.readKind(line)
	if err != nil {
		return Rule{}, err
	}
	rest, excepts, more := cutOutside(" "+rest+" ", " except ")
	if r.Patterns, err = r.readPatterns(rest); err != nil {
		return Rule{}, err
	}
	for more {
		rest, excepts, more = cutOutside(" "+excepts, " except ")
		patterns, err := r.readPatterns(rest)
		if err != nil {
			return Rule{}, err
		} else if len(patterns) == 0 {
			return Rule{}, errors.New("nothing follows `except`: add a pattern, or remove the word")
		}
		r.Except = append(r.Except, patterns...)
	}
	return r, r.complete()
}

// complete checks that the rule has the parts that its kind needs, and no others.
func (r *Rule) complete() error {
	spec := r.Kind.Spec()
	if spec.Takes == Nothing && len(r.Patterns) == 1 && (strings.EqualFold(r.Patterns[0], "true") || strings.EqualFold(r.Patterns[0], "yes")) {
		r.Patterns = nil
	}
	switch {
	case spec.Takes == Nothing && len(r.Patterns) > 0:
		return fmt.Errorf("%s takes no pattern: write `%s` alone", r.Kind, r.Kind)
	case spec.Takes != Nothing && len(r.Patterns) == 0 && !spec.Optional:
		return fmt.Errorf("%s needs a pattern, as in `%s: %s`", r.Kind, r.Kind, spec.Example)
	case len(r.Except) > 0 && spec.NoExcept:
		return fmt.Errorf("%s takes no `except`: remove it", r.Kind)
	}
	return nil
}

// readKind takes the kind from the start of line. "No write", "no_write" and "NoWrite" are all no-write.
func (r *Rule) readKind(line string) (rest string, err error) {
	first, afterFirst := firstWord(line)
	second, afterSecond := firstWord(afterFirst)
	nearest, least := Kinds[0], maxLine
	for _, k := range Kinds {
		switch name := squeeze(string(k.Kind)); name {
		case squeeze(first):
			r.Kind = k.Kind
			return afterFirst, nil
		case squeeze(first + second):
			r.Kind = k.Kind
			return afterSecond, nil
		default:
			if d := distance(name, squeeze(plain.Cut(first, 30))); d < least {
				nearest, least = k, d
			}
		}
	}
	if least <= 3 {
		return "", fmt.Errorf("there is no rule %q: did you mean `%s`?", plain.Cut(first, 40), nearest.Kind)
	}
	return "", fmt.Errorf("%q is not a rule: write one such as `no-write: tests/**`, `no-run: git push*` or `no-publish`, or start the line with #", plain.Cut(line, 60))
}

func (r *Rule) readPatterns(text string) (patterns []string, err error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil, nil
	}
	if r.Kind.Spec().Takes == Commands {
		command := strings.Join(strings.Fields(unquote(text)), " ")
		if prefix, ok := strings.CutSuffix(command, ":*"); ok && r.Kind == NoRun && !strings.Contains(prefix, " run ") {
			command = prefix + "*" // Claude Code's spelling
		}
		if command == "" {
			return nil, nil
		}
		return []string{command}, nil
	}
	if inner, ok := strings.CutPrefix(text, "["); ok && strings.HasSuffix(inner, "]") && strings.ContainsAny(inner, `,"'`) {
		text = inner[:len(inner)-1] // a list as in YAML
	}
	for _, item := range splitList(text) {
		item = unquote(item)
		if item == "" {
			continue
		}
		if r.Kind.Paths() {
			if item, err = cleanGlob(item); err != nil {
				return nil, err
			}
		} else if item = strings.TrimPrefix(item, "refs/heads/"); r.Kind == NoPush && strings.Contains(item, " ") {
			return nil, fmt.Errorf("%q is not a branch: separate several with commas, as in `no-push: main, release/*`", item)
		}
		patterns = append(patterns, item)
	}
	return patterns, nil
}

// cleanGlob gives one spelling to the ways in which people write a path.
func cleanGlob(glob string) (string, error) {
	typed := glob
	if strings.Contains(glob, `\`) {
		if strings.Contains(glob, "/") { // then these are Markdown's or a shell's escapes, not separators
			glob = strings.NewReplacer(`\*`, "*", `\_`, "_", `\ `, " ", `\[`, "[", `\]`, "]").Replace(glob)
		}
		glob = strings.ReplaceAll(glob, `\`, "/")
	}
	for _, home := range []string{"$HOME/", "${HOME}/"} {
		if rest, ok := strings.CutPrefix(glob, home); ok {
			glob = "~/" + rest
		}
	}
	folder := strings.HasSuffix(glob, "/")
	glob = path.Clean(glob)
	if glob == "." {
		return "**", nil
	}
	if folder && !strings.HasSuffix(glob, "**") {
		glob = strings.TrimSuffix(glob, "/") + "/**"
	}
	if at := strings.LastIndex(glob, "**."); at >= 0 && (at == 0 || glob[at-1] == '/') {
		glob = glob[:at] + "**/*." + glob[at+3:] // src/**.go
	}
	if strings.Count(glob, "{") > maxBraces || strings.Count(glob, "**") > maxBraces {
		return "", fmt.Errorf("%q has more than %d {…} groups or **: split it into several rules", plain.Cut(typed, 60), maxBraces)
	}
	if !doublestar.ValidatePattern(glob) {
		return "", fmt.Errorf("%q is not a valid glob: close each [ and {", plain.Cut(typed, 60))
	}
	return glob, nil
}

// tidy removes what an editor or a habit adds to a line: odd spaces, curly quotes and a bullet.
func tidy(line string) string {
	line = strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r == '\ufeff' || r == '\u200b':
			return -1
		case unicode.IsSpace(r):
			return ' '
		case r == '“' || r == '”':
			return '"'
		case r == '‘' || r == '’':
			return '\''
		case r == '：':
			return ':'
		}
		return r
	}, line))
	if bullet, rest, ok := strings.Cut(line, " "); ok && isBullet(bullet) {
		return strings.TrimSpace(rest)
	}
	return line
}

func isBullet(word string) bool {
	switch strings.TrimLeft(word, "0123456789") {
	case "-", "*", "+", "•", "–", ".", ")":
		return true
	}
	return false
}

// firstWord returns the lower-case word that starts line, and what follows it and its colon.
func firstWord(line string) (word, rest string) {
	end := strings.IndexAny(line, " :=")
	if end < 0 {
		return strings.ToLower(line), ""
	}
	rest = strings.TrimLeft(line[end:], " ")
	if rest != "" && (rest[0] == ':' || rest[0] == '=') {
		rest = rest[1:]
	}
	return strings.ToLower(line[:end]), strings.TrimSpace(rest)
}

// squeeze keeps only a name's letters.
func squeeze(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

func unquote(s string) string {
	s = strings.TrimSpace(s)
	if len(s) >= 2 && isQuote(s[0]) && strings.IndexByte(s[1:], s[0]) == len(s)-2 {
		return strings.TrimSpace(s[1 : len(s)-1])
	}
	return s
}

// cutOutside is strings.Cut in any case, passing over quotes and {…} groups.
func cutOutside(s, sep string) (before, after string, found bool) {
	for i := 0; i+len(sep) <= len(s); i++ {
		closer := s[i]
		switch {
		case strings.EqualFold(s[i:i+len(sep)], sep):
			return s[:i], s[i+len(sep):], true
		case closer == '{':
			closer = '}'
		case !isQuote(closer) || i > 0 && !strings.Contains(" :,=", s[i-1:i]):
			continue
		}
		i += strings.IndexByte(s[i+1:], closer) + 1
	}
	return s, "", false
}

func splitList(text string) (items []string) {
	for more := true; more; {
		var item string
		item, text, more = cutOutside(text, ",")
		items = append(items, item)
	}
	return items
}

// distance counts the edits between two short words.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
