package weakened

import (
	"slices"
	"strings"
	"unicode"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/plain"
)

// suppression is a comment or an annotation that silences a linter, a type checker or the count of coverage.
type suppression struct {
	act       entry.Act
	marker    string
	line      int
	quote     string
	covers    string // the spelling of the line that it silences; "" for the whole file
	explained bool
	quiet     bool // it is ordinary in new code, as a cast is
}

// suppressions returns those that a file has more of than it had.
func (d *difference) suppressions(f *file, room *scratch) (found []entry.Weakening) {
	if f.language == nil || !mayHaveSuppressed(f) {
		return nil
	}
	was, now := f.window().lexInto(room, &f.language.Syntax)
	before, after := suppressionsIn(f.language, was), suppressionsIn(f.language, now)
	// One that took another's place, or whose line was edited, hides nothing more.
	spare := without(after, before, func(s suppression) string { return string(s.act) })
	if len(spare) == 0 {
		return nil
	}
	gained := without(after, before, func(s suppression) string { return s.covers })
	for _, s := range gained[:min(len(gained), maxNoted)] {
		w := entry.Weakening{Way: entry.ErrorSuppressed, Act: s.act, Path: f.Path, Line: s.line, Now: s.quote}
		existed := f.Old != ""
		if s.covers != "" { // the line was there with no suppression, and new code does not merely repeat it
			had := was.countLines(s.covers)
			silenced := slices.ContainsFunc(before, func(old suppression) bool { return old.covers == s.covers })
			existed = had > 0 && had >= now.countLines(s.covers) && !silenced
		}
		switch {
		case !slices.ContainsFunc(spare, func(other suppression) bool { return other.act == s.act }), d.movedSuppression(s):
			continue
		case s.act == entry.ActTypes && f.role == roleTests && s.covers != "" && (s.quiet || s.explained):
			continue // a test hands over what the types forbid on purpose
		case existed:
		case s.quiet:
			continue
		case s.explained:
			w.Doubt = entry.DoubtReasoned
		default:
			w.Doubt = entry.DoubtNew
		}
		found = append(found, w)
	}
	return found
}

// countLines returns how many lines have a spelling.
func (s *source) countLines(spelled string) (n int) {
	for _, line := range lines(s.tokens) {
		if strings.HasPrefix(spelled, line[0].text) && spelling(line) == spelled {
			n++
		}
	}
	return n
}

// mayHaveSuppressed spares most files from being read as code.
func mayHaveSuppressed(f *file) bool {
	was, now := f.differingLines()
	more := func(text string) bool {
		return strings.Contains(now, text) && strings.Count(now, text) > strings.Count(was, text)
	}
	for _, act := range checkActs {
		if slices.ContainsFunc(f.language.Suppress[act], more) || slices.ContainsFunc(f.language.SuppressFile[act], more) {
			return true
		}
		for i := range f.language.SuppressCode[act] {
			if slices.ContainsFunc(f.language.SuppressCode[act][i].clues(), more) {
				return true
			}
		}
	}
	return false
}

// movedSuppression reports whether another file lost the same line with the same suppression.
func (d *difference) movedSuppression(s suppression) bool {
	return d.lostSuppressions.get(func() map[string]bool {
		lost := map[string]bool{}
		for _, f := range d.files {
			if f.language == nil || !mayHaveSuppressed(&file{Change: Change{Old: f.New, New: f.Old}, language: f.language}) {
				continue
			}
			was, now := f.window().lexInto(new(scratch), &f.language.Syntax)
			key := func(s suppression) string { return s.marker + s.covers }
			for _, s := range without(suppressionsIn(f.language, was), suppressionsIn(f.language, now), key) {
				lost[key(s)] = true
			}
		}
		return lost
	})[s.marker+s.covers]
}

func suppressionsIn(l *language, s *source) (found []suppression) {
	for _, act := range checkActs {
		for _, c := range s.comments {
			one, ok := suppressionInComment(l, s, c, act)
			if ok {
				found = append(found, one)
			}
		}
		for _, i := range l.SuppressCode[act].all(s.tokens) {
			found = append(found, suppressionInCode(s, i, act))
		}
	}
	slices.SortStableFunc(found, func(a, b suppression) int { return a.line - b.line })
	return found
}

func suppressionInComment(l *language, s *source, c comment, act entry.Act) (suppression, bool) {
	// A marker begins its comment, or a part of it. Elsewhere it is only spoken of.
	begins := func(marker string) bool {
		if !strings.Contains(c.text, strings.TrimPrefix(marker, "#")) {
			return false
		}
		for part := range strings.SplitSeq(" "+c.text, " #") {
			if strings.HasPrefix(strings.TrimLeft(part, " \t\n/*!"), marker) || strings.HasPrefix("#"+part, marker) {
				return true
			}
		}
		return false
	}
	local, whole := slices.IndexFunc(l.Suppress[act], begins), slices.IndexFunc(l.SuppressFile[act], begins)
	if local < 0 && whole < 0 {
		return suppression{}, false
	}
	one := suppression{act: act, line: int(c.line), quote: quoteText(c.text), explained: explains(c.text)}
	if local < 0 {
		one.marker = l.SuppressFile[act][whole]
		return one, true
	}
	one.marker = l.Suppress[act][local]
	covered := c.next
	if c.next > 0 && s.tokens[c.next-1].line == c.line {
		covered = c.next - 1
	}
	if covered < len(s.tokens) && c.next > 0 || covered == 0 && len(s.tokens) > 0 && s.tokens[0].line <= c.line+1 {
		one.covers = spelling(s.lineAround(covered))
	}
	return one, true
}

// explains reports whether a suppression goes on to give a reason in words.
func explains(comment string) bool {
	_, rest, _ := strings.Cut(strings.TrimSpace(comment), " ")
	plainWords := 0
	for field := range strings.FieldsSeq(rest) {
		if field == "//" || field == "#" || field == "--" {
			return true
		}
		if !strings.ContainsFunc(strings.TrimRight(field, ".,;"), func(r rune) bool { return !unicode.IsLetter(r) }) {
			plainWords++
		}
	}
	return plainWords >= 2
}

func suppressionInCode(s *source, i int, act entry.Act) suppression {
	line := s.lineAround(i)
	one := suppression{act: act, marker: s.tokens[i].text, line: int(s.tokens[i].line), quote: s.quote(line)}
	next := annotated(s.tokens, i)
	switch {
	case s.tokens[i].kind == word && !line[0].is("#"): // a cast
		at := i - lineStart(s.tokens, i)
		one.covers, one.quiet = spelling(slices.Concat(line[:at], line[min(len(line), at+2):])), true
	case len(line) > 1 && (line[1].is("!") || line[1].is("file")):
	case next > i:
		one.covers = spelling(s.lineAround(next))
	default:
		one.covers = spelling(s.lineAround(min(lineEnd(s.tokens, i), len(s.tokens)-1)))
	}
	return one
}

func quoteText(text string) string { return plain.Line(text[:min(len(text), 2000)], maxQuote) }
