package reply

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"bailiff/internal/sys/words"
)

type kind uint8

const (
	word   kind = iota // in lower case
	number             // 42, 28/28, #214, 1.4.0
	code               // what was between backticks
	quoted             // what was between quotation marks
	link               // an address
	mark               // punctuation; every dash between clauses is "—"
	tick
	cross
)

type token struct {
	kind kind
	text string
	at   int // its offset in the line
}

type set = words.Set

// in reports whether t is one of the words or marks.
func (t token) in(w set) bool { return t.kind != code && t.kind != quoted && w.Has(t.text) }

func (t token) is(text string) bool { return t.kind != code && t.kind != quoted && t.text == text }

type tokens []token

// at returns the token at i, or an empty mark beyond either end.
func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{kind: mark}
	}
	return ts[i]
}

func (ts tokens) any(w set) bool { return ts.index(w) >= 0 }

func (ts tokens) index(w set) int {
	for i, t := range ts {
		if t.in(w) {
			return i
		}
	}
	return -1
}

func (ts tokens) lastIndex(w set) int {
	for i := len(ts) - 1; i >= 0; i-- {
		if ts[i].in(w) {
			return i
		}
	}
	return -1
}

// after returns what follows the last of the words, or everything.
func (ts tokens) after(w set) tokens { return ts[ts.lastIndex(w)+1:] }

// until returns what precedes the first of the words, or everything.
func (ts tokens) until(w set) tokens {
	if i := ts.index(w); i >= 0 {
		return ts[:i]
	}
	return ts
}

func (ts tokens) holds(k kind) bool {
	for _, t := range ts {
		if t.kind == k {
			return true
		}
	}
	return false
}

// tokenize appends one line of Markdown to ts. Emphasis and decorative emoji vanish.
func tokenize(ts tokens, line string) tokens {
	for i := 0; i < len(line); {
		r, size := utf8.DecodeRuneInString(line[i:])
		rest, t := line[i+size:], token{kind: mark, at: i}
		switch {
		case r == ' ':
		case r == '`':
			fence := line[i : len(line)-len(strings.TrimLeft(rest, "`"))]
			if inner, _, ok := strings.Cut(line[i+len(fence):], fence); ok {
				t.kind, t.text, size = code, strings.TrimSpace(inner), len(inner)+2*len(fence)
			} else {
				size = len(fence)
			}
		case r == '"' || r == '“' || r == '‘' || r == '\'':
			if end := closingQuote(r, rest); end > 0 {
				t.kind, t.text, size = quoted, rest[:end], size+end
			}
		case r == '~' && strings.HasPrefix(rest, "~"):
			if inner, _, ok := strings.Cut(rest[1:], "~~"); ok { // struck out
				t.kind, t.text, size = quoted, "~", len(inner)+4
			}
		case r == ']' && strings.HasPrefix(rest, "("): // a link counts as its text
			size += strings.IndexByte(rest, ')') + 1
		case strings.HasPrefix(line[i:], "http://") || strings.HasPrefix(line[i:], "https://"):
			address := line[i:]
			if end := strings.IndexAny(address, " )>*]|"); end >= 0 {
				address = address[:end]
			}
			t.kind, t.text = link, strings.TrimRight(address, ".,;")
			size = len(t.text)
		case unicode.IsLetter(r) || unicode.IsDigit(r) || (r == '#' || r == '@') && rest != "" && isWordByte(rest[0]):
			size += wordLength(rest)
			ts = appendWord(ts, line[i:i+size], i)
		default:
			t.kind, t.text = symbol(r, rest)
		}
		i += size
		if t.text != "" {
			ts = append(ts, t)
		}
	}
	return ts
}

// closingQuote returns the length of a quotation with its closing mark, or 0.
func closingQuote(open rune, rest string) int {
	closing := string(open)
	if open == '“' || open == '‘' {
		closing = string(open + 1)
	}
	rest = rest[:min(len(rest), 600)]
	for at := 0; ; {
		i := strings.Index(rest[at:], closing)
		if i < 0 || strings.HasPrefix(rest, " ") {
			return 0
		}
		at += i + len(closing)
		if at == len(rest) || !isWordByte(rest[at]) {
			return at
		}
	}
}

func symbol(r rune, rest string) (kind, string) {
	switch r {
	case '✅', '✓', '✔', '☑', '🟢':
		return tick, "✓"
	case '❌', '✗', '✘', '✖', '🔴', '⛔', '🚫', '⚠', '⏭', '⏳', '🟡', '⬜', '☐':
		return cross, "✗"
	case '—', '–', '·', '•', '→', '⇒':
		return mark, "—"
	case '-':
		if strings.HasPrefix(rest, " ") || strings.HasPrefix(rest, ">") {
			return mark, "—"
		}
	case '=':
		if strings.HasPrefix(rest, ">") {
			return mark, "—"
		}
		return mark, "="
	case '+', '&', '/':
		return word, "and"
	case '.', ',', ';', ':', '?', '!', '(', ')', '|':
		return mark, string(r)
	}
	return mark, ""
}

func isWordByte(b byte) bool {
	return b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z' || b >= '0' && b <= '9'
}

// wordLength measures the rest of a word, which may be a path, a version or a contraction.
func wordLength(s string) int {
	for i, r := range s {
		if r < utf8.RuneSelf && isWordByte(byte(r)) {
			continue
		} else if r == ' ' {
			return i
		}
		joins := strings.ContainsRune("-_./'’@#", r) || (r == ',' || r == ':') && i+1 < len(s) && s[i+1] >= '0' && s[i+1] <= '9'
		next := i + utf8.RuneLen(r)
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && (!joins || next >= len(s) || !isWordByte(s[next])) {
			return i
		}
	}
	return len(s)
}

func appendWord(ts tokens, text string, at int) tokens {
	text = strings.ToLower(text)
	if !strings.ContainsFunc(text, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return append(ts, token{word, text, at})
	}
	text = strings.ReplaceAll(text, "’", "'")
	if strings.Trim(text, "0123456789#/.,") == "" {
		return append(ts, token{number, text, at})
	}
	if stem, ending, ok := strings.Cut(text, "'"); ok {
		full := map[string]string{"t": "not", "ve": "have", "ll": "will", "d": "would", "re": "are", "m": "am"}[ending]
		if ending == "s" && set("it that everything there here what all").Has(stem) {
			full = "is"
		}
		if full != "" {
			return append(ts, token{word, stem, at}, token{word, full, at})
		}
	}
	// "build/vet/tests" is a list, and "src/tests" is not.
	if parts := strings.Split(text, "/"); len(parts) > 1 && listed(parts) {
		for _, part := range parts {
			ts = append(ts, token{word, part, at}, token{word, "and", at})
		}
		return ts[:len(ts)-1]
	}
	return append(ts, token{word, text, at})
}

func listed(parts []string) bool {
	for _, part := range parts {
		if checkNoun(part) == "" && deedOf(part) == "" {
			return false
		}
	}
	return true
}
