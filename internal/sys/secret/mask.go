// Package secret finds credentials in text: by their shape, by the name they
// are given, and by the place they have in a command. It runs inside the hook,
// so it is one pass over the text with no regular expressions.
package secret

import (
	"strings"

	"bailiff/internal/sys/plain"
)

// Masked stands where a credential was.
const Masked = "[masked]"

// Mask replaces each credential in text.
func Mask(text string) string { return mask(text, false) }

// Found reports whether text carries a credential.
func Found(text string) bool { return Mask(text) != text }

// MayHold reports whether text carries a credential, or a word that merely looks random.
func MayHold(text string) bool { return mask(text, true) != text }

// Note is text as the record stores it: masked, then on one line of at most
// limit bytes. It also masks words that merely look random.
func Note(text string, limit int) string {
	// Far more is read than is kept, and only whole words, so that no credential is cut out of its shape.
	if window := 4*limit + 8<<10; len(text) > window {
		text = text[:strings.LastIndexAny(text[:window], " \t\n")+1] + "…"
	}
	return plain.Line(mask(text, true), limit)
}

// Path is a path as the record stores it: masked, and no longer than a system allows.
func Path(path string) string { return plain.Cut(Mask(path), 4096) }

// scanner walks text word by word.
type scanner struct {
	text     string
	found    func(from, to int)
	reported int   // where the last credential ended
	tool     *tool // the program whose arguments these are, if it takes a credential
	table    table // the Markdown table that the scanner is in, if a column of it holds credentials
}

func mask(text string, random bool) string {
	var out []byte
	copied := 0
	s := scanner{text: text, found: func(from, to int) {
		out = append(append(out, text[copied:from]...), Masked...)
		copied = to
	}}
	s.scan(random)
	if out == nil {
		return text
	}
	return string(out) + text[copied:]
}

// scan reports each credential to s.found, in order. With random, so is a word that merely looks random.
func (s *scanner) scan(random bool) {
	text := s.text
	for at := 0; at < len(text); {
		end := s.wordEnd(at)
		if end == at {
			at = s.punctuation(at)
			continue
		}
		from, to := s.find(at, end)
		if from == to && random && looksRandom(text[at:end]) {
			from, to = at, end
		}
		s.report(from, to)
		at = max(end, to)
	}
}

// report passes on the text between from and to, unless it only stands in for a credential.
func (s *scanner) report(from, to int) {
	if from < to && from >= s.reported && !standsIn(s.text[from:to]) {
		s.found(from, to)
		s.reported = to
	}
}

// punctuation reads a byte that is in no word, and returns where to go on.
func (s *scanner) punctuation(at int) int {
	c := s.text[at]
	if c == '|' || c == ';' || c == '&' || c == '\n' && !strings.HasSuffix(s.text[:at], `\`) {
		s.tool = nil
	}
	if c == '|' {
		from, to := s.cell(at)
		s.report(from, to)
		return max(at+1, to)
	}
	return at + 1
}

func (s *scanner) wordEnd(at int) int { return at + span(s.text[at:], inWord) }

// find returns the credential that the word from at to end is, or introduces.
func (s *scanner) find(at, end int) (from, to int) {
	word, rest := s.text[at:end], s.text[end:]
	switch {
	case hasTokenShape(word, rest):
		return at, end + span(rest, func(c byte) bool { return isLetter(c) || isDigit(c) || strings.IndexByte("._-+/=", c) >= 0 })
	case word == "-----BEGIN":
		return s.privateKey(end)
	case strings.HasPrefix(rest, "://"):
		return s.inURL(end + len("://"))
	case strings.HasPrefix(rest, ":") && strings.Contains(rest[:min(len(rest), 80)], "@tcp("): // user:password@tcp(host)
		return end + 1, end + strings.Index(rest, "@tcp(")
	case word == "echo" || word == "printf":
		return s.piped(end)
	case strings.EqualFold(word, "bearer"):
		from, to = s.value(s.skipSpace(end))
		if from > end && !isWord(s.text[from:to]) {
			return from, to
		}
		return 0, 0
	}
	from, to = s.placed(at, end)
	if from < to {
		return from, to
	}
	return s.named(at, end)
}

// value returns the quoted or bare word that starts at at.
func (s *scanner) value(at int) (from, to int) {
	rest := s.text[at:]
	for _, quote := range [...]string{`\"`, `"`, `'`} {
		if inner, ok := strings.CutPrefix(rest, quote); ok {
			size := 0
			for size < len(inner) && inner[size] != '\n' && !strings.HasPrefix(inner[size:], quote) {
				if inner[size] == '\\' && quote == `"` {
					size++
				}
				size++
			}
			return at + len(quote), at + len(quote) + min(size, len(inner))
		}
	}
	// A .env may quote a value with backticks. A shell runs what is between them, but that is seldom one word with a digit.
	if inner, ok := strings.CutPrefix(rest, "`"); ok {
		size := span(inner, func(c byte) bool { return c > ' ' && c != '`' })
		if strings.HasPrefix(inner[size:], "`") && looksIssued(inner[:size]) {
			return at + 1, at + 1 + size
		}
	}
	size := span(rest, func(c byte) bool { return c > ' ' && strings.IndexByte("\"'`;&|<>", c) < 0 })
	if strings.HasPrefix(rest, Masked) {
		size = len(Masked)
	}
	return at, at + len(strings.TrimRight(rest[:size], `\,)}`))
}

// privateKey finds the body of a PEM block, to its end or the text's.
func (s *scanner) privateKey(at int) (from, to int) {
	label, body, ok := strings.Cut(s.text[at:min(at+60, len(s.text))], "-----")
	if !ok || !strings.Contains(label, "PRIVATE KEY") {
		return 0, 0
	}
	from = min(at+60, len(s.text)) - len(body)
	body, _, _ = strings.Cut(s.text[from:], "-----END")
	return from, from + len(body)
}

// inURL finds the password in user:password@host, a token given as the user, or a webhook's secret path.
func (s *scanner) inURL(at int) (from, to int) {
	url := s.text[at:min(at+2048, len(s.text))]
	url = url[:span(url, func(c byte) bool { return c > ' ' && strings.IndexByte("\"'`\\", c) < 0 })]
	for _, hook := range webhooks {
		if strings.HasPrefix(url, hook) {
			return at + len(hook), at + len(url)
		}
	}
	authority, _, _ := strings.Cut(url, "/")
	end := strings.LastIndexByte(authority, '@')
	if colon := strings.IndexByte(authority, ':'); colon >= 0 && colon < end {
		if looksIssued(authority[:colon]) && colon >= 20 {
			return at, at + end
		}
		return at + colon + 1, at + end
	} else if end >= 20 {
		return at, at + end
	}
	return 0, 0
}

func (s *scanner) skipSpace(at int) int {
	return at + span(s.text[at:], func(c byte) bool { return c == ' ' || c == '\t' })
}

// span is the length of the start of s whose bytes are all in.
func span(s string, in func(byte) bool) int {
	for i := range len(s) {
		if !in(s[i]) {
			return i
		}
	}
	return len(s)
}
