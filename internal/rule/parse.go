package rule

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"bailiff/internal/sys/plain"
)

// maxLine bounds one rule, in bytes.
const maxLine = 2000

// Parse reads one rule, as a person would type it.
func Parse(line string) (Rule, error) {
	if len(line) > maxLine {
		return Rule{}, fmt.Errorf("the line is longer than %d bytes: split it into several rules", maxLine)
	}
	r := Rule{Origin: FromBlock}
	line = unquote(r.takeComment(Tidy(line), commentMarks))
	if word, rest := firstWord(line); word == "ask" {
		r.Ask, line = true, rest
	}
	rest, err := r.readKind(line)
	if err != nil {
		return Rule{}, err
	}
	if r.Kind.Spec().Takes != Commands {
		rest = r.takeComment(" "+rest, commentMarksAfterNames)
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

// A mark is what opens a comment, and what closes it at the end of the line.
type mark struct{ open, close string }

var (
	commentMarks = []mark{{" #", ""}, {" // ", ""}, {" <!--", "-->"}, {" /* ", "*/"}, {" — ", ""}, {" – ", ""}, {" (", ")"}}
	// In a command, these are arguments.
	commentMarksAfterNames = []mark{{" -- ", ""}, {" - ", ""}, {" //", ""}, {" because ", ""}}
)

// takeComment moves a comment at the end of the line into the rule's reason, and returns the rest.
func (r *Rule) takeComment(line string, marks []mark) string {
	for _, m := range marks {
		before, comment, found := cutOutside(line, m.open)
		comment, closed := strings.CutSuffix(strings.TrimSpace(comment), m.close)
		if found && closed {
			line, r.Reason = before, strings.TrimSpace(comment+" "+r.Reason)
		}
	}
	return line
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
	return r.dead()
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
	return "", fmt.Errorf("%q is not a rule: write one such as `no-write: tests/**`, `no-run: "+
		"git push*` or `no-publish`, or start the line with #", plain.Cut(line, 60))
}

// Tidy removes what an editor or a habit adds to a line: odd spaces, curly quotes and a bullet.
func Tidy(line string) string {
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
	if bullet, rest, ok := strings.Cut(line, " "); ok && IsBullet(bullet) {
		return strings.TrimSpace(rest)
	}
	return line
}

// IsBullet reports whether a word is the mark of a list item.
func IsBullet(word string) bool {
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
