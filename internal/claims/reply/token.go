package reply

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"bailiff/internal/session/entry"
)

type kind uint8

const (
	mark    kind = iota // punctuation; a dash between clauses is ";"
	word                // in lower case, or a number: 42, 28/28, #214, 1.4.0
	literal             // what was between backticks
	quoted              // what was between quotation marks
	address
)

type token struct {
	kind kind
	text string
	at   int // its offset in the line
	meaning
}

// act returns the likeliest act that the token names or reports.
func (t token) act() entry.Act {
	first, _, _ := strings.Cut(string(t.acts), " ")
	return entry.Act(first)
}

// is reports whether the token can play any of the roles.
func (t token) is(r role) bool { return t.roles&r != 0 }

// says reports whether the token is one of the words or marks.
func (t token) says(texts ...string) bool { return t.kind <= word && slices.Contains(texts, t.text) }

type tokens []token

// at returns the token at i, or an empty mark beyond either end.
func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{}
	}
	return ts[i]
}

func (ts tokens) last() token { return ts.at(len(ts) - 1) }

func (ts tokens) has(r role) bool { return ts.index(r) >= 0 }

// only reports whether every token can play one of the roles.
func (ts tokens) only(r role) bool {
	return !slices.ContainsFunc(ts, func(t token) bool { return !t.is(r) })
}

func (ts tokens) says(texts ...string) bool {
	return slices.ContainsFunc(ts, func(t token) bool { return t.says(texts...) })
}

func (ts tokens) index(r role) int {
	return slices.IndexFunc(ts, func(t token) bool { return t.is(r) })
}

// after returns what follows the last token in one of the roles, or everything.
func (ts tokens) after(r role) tokens {
	for i := len(ts) - 1; i >= 0; i-- {
		if ts[i].is(r) {
			return ts[i+1:]
		}
	}
	return ts
}

// until returns what precedes the first token in one of the roles, or everything.
func (ts tokens) until(r role) tokens {
	if i := ts.index(r); i >= 0 {
		return ts[:i]
	}
	return ts
}

func (ts tokens) without(r role) tokens {
	return slices.DeleteFunc(slices.Clone(ts), func(t token) bool { return t.is(r) })
}

// trimEnd drops the tokens in the roles from the end.
func (ts tokens) trimEnd(r role) tokens {
	for ts.last().is(r) {
		ts = ts[:len(ts)-1]
	}
	return ts
}

// tokenize appends one line of Markdown to ts. Emphasis, decorative emoji and what is struck out vanish.
func tokenize(ts tokens, line string) tokens {
	for i := 0; i < len(line); {
		t, size := nextToken(line[i:])
		t.at = i
		i += size
		if t.kind == word {
			ts = appendWord(ts, t)
		} else if t.text != "" {
			ts = append(ts, t)
		}
	}
	return ts
}

// nextToken returns the token that text begins with, which may be empty, and its length.
func nextToken(text string) (token, int) {
	r, size := utf8.DecodeRuneInString(text)
	rest := text[size:]
	switch {
	case r == ' ':
		return token{}, size
	case r == '`':
		fence := text[:len(text)-len(strings.TrimLeft(rest, "`"))]
		if inner, _, ok := strings.Cut(text[len(fence):], fence); ok {
			return token{kind: literal, text: strings.Trim(inner, ` \`), meaning: meaning{roles: code}}, len(inner) + 2*len(fence)
		}
		return token{}, len(fence)
	case r == '"' || r == '“' || r == '\'':
		end := closingQuote(r, rest)
		return token{kind: quoted, text: rest[:end]}, size + end
	case strings.HasPrefix(text, "~~") && strings.Contains(rest, "~~"):
		return token{}, len("~~~") + strings.Index(rest, "~~")
	case strings.HasPrefix(text, "]("), strings.HasPrefix(text, "http://"), strings.HasPrefix(text, "https://"):
		target := strings.TrimRight(text[:strings.IndexAny(text+" ", " )>*|")], ".,;")
		return token{kind: address, text: target}, len(target)
	case unicode.IsLetter(r) || unicode.IsDigit(r) || (r == '#' || r == '@') && rest != "" && isWordByte(rest[0]):
		size += wordLength(rest)
		return token{kind: word, text: strings.ToLower(text[:size])}, size
	}
	return symbol(r, rest), size
}

// closingQuote returns the length of a quotation with its closing mark, or 0. A mark inside a word is an apostrophe.
func closingQuote(open rune, rest string) int {
	closing := strings.Replace(string(open), "“", "”", 1)
	for at := 1; at < min(len(rest), 600) && rest[0] != ' '; at++ {
		if after, ok := strings.CutPrefix(rest[at:], closing); ok && (after == "" || !isWordByte(after[0])) {
			return at + len(closing)
		}
	}
	return 0
}

func symbol(r rune, rest string) token {
	switch {
	case strings.ContainsRune("✅✓✔☑🟢", r):
		return token{text: "✓", meaning: meaning{roles: tick}}
	case strings.ContainsRune("❌✗✘✖🔴⛔🚫⚠⏭⏳🟡⬜☐", r):
		return token{text: "✗", meaning: meaning{roles: cross}}
	case strings.ContainsRune("—–·•→⇒;", r), r == '-' && strings.HasPrefix(rest, " "), (r == '-' || r == '=') && strings.HasPrefix(rest, ">"):
		return token{text: ";", meaning: meaning{roles: turn}}
	case r == ',':
		return divider(",")
	case r == ':' || r == '|':
		return divider(":")
	case r == '+' || r == '&' || r == '/':
		return token{kind: word, text: "and"}
	case strings.ContainsRune(".?!()=", r):
		return token{text: string(r)}
	}
	return token{}
}

func divider(text string) token { return token{text: text, meaning: meaning{roles: separator}} }

func isWordByte(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' || b >= '0' && b <= '9' }

// wordLength measures the rest of a word, which may be a path, a version or a contraction.
func wordLength(s string) int {
	for i, r := range s {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			continue
		}
		next := s[i+1:]
		if r == '’' {
			next = s[i+len("’"):]
		}
		joins := next != "" && isWordByte(next[0]) && (strings.ContainsRune("-_./'’@#:", r) || r == ',' && next[0] <= '9')
		if !joins {
			return i
		}
	}
	return len(s)
}

// appendWord appends a word, spelling out a contraction or a list such as "build/vet/tests".
func appendWord(ts tokens, t token) tokens {
	stem, ending, contracted := strings.Cut(strings.ReplaceAll(t.text, "’", "'"), "'")
	parts := []string{t.text}
	switch {
	case t.text[0] <= '9' && strings.Trim(t.text, "0123456789#/.,") == "":
		t.roles = number
	case contracted && ending == "t":
		parts = []string{strings.TrimSuffix(stem, "n"), "not"}
	case contracted:
		parts = []string{stem, "'" + ending}
	case strings.Contains(t.text, "/") && !slices.ContainsFunc(strings.Split(t.text, "/"), namesNoAct): // unlike "src/tests"
		parts = strings.Fields(strings.ReplaceAll(t.text, "/", " and "))
	}
	for _, t.text = range parts {
		ts = append(ts, t)
	}
	return ts
}

func namesNoAct(name string) bool { return english()[name].roles&(check|deed|suite) == 0 }
