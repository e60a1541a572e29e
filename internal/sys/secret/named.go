package secret

import "strings"

// named finds the value that follows the name between at and end, in a command, in data or in a sentence.
func (s *scanner) named(at, end int) (from, to int) {
	name := s.text[at:end]
	strength := nameStrength(name)
	if strings.EqualFold(name, "identified") { // SQL: IDENTIFIED BY 'x'
		strength = strong
	}
	if strength == faint && strings.EqualFold(name, "key") && isKeyKind(strings.ToLower(s.wordBefore(at))) {
		strength = likely
	}
	if strength == none {
		return 0, 0
	}
	from, to = s.assigned(at, end, strength)
	if from == to && strength >= likely {
		from, to = s.paired(end)
	}
	if from == to && strength >= likely {
		from, to = s.inSentence(end, strength)
	}
	return from, to
}

func (s *scanner) wordBefore(at int) string {
	before := strings.TrimRight(s.text[max(0, at-30):at], " ")
	return before[strings.LastIndexFunc(before, func(r rune) bool { return r > 127 || !isLetter(byte(r)) })+1:]
}

// assigned finds the value in NAME=v, "name": "v", **Name:** v, <name>v</name> and --name v.
func (s *scanner) assigned(at, end int, strength strength) (from, to int) {
	name := s.text[at:end]
	if strings.HasSuffix(s.text[:at], "<") && strings.HasPrefix(s.text[end:], ">") {
		return s.element(name, end+1, strength)
	}
	closed := end + span(s.text[end:min(end+3, len(s.text))], func(c byte) bool { return strings.IndexByte("\"'`\\]*", c) >= 0 })
	signAt := s.skipSpace(closed)
	sign := s.text[signAt : signAt+span(s.text[signAt:min(signAt+2, len(s.text))], func(c byte) bool { return c == '=' || c == ':' || c == '>' })]
	start := s.skipSpace(signAt + len(sign))
	tight := sign == "=" && signAt == closed // as a shell or a URL spells it
	switch {
	case sign == "==" || sign == "::" || sign == ">" || sign == ">>", sign == "" && signAt == closed, tight && start > signAt+1:
		return 0, 0
	case sign == "" && closed > end, strings.HasPrefix(s.text[signAt:], ":` "): // the name is only being quoted
		return 0, 0
	case sign == ":" && strings.HasSuffix(strings.ToLower(name), "cookie"):
		return start, start + span(s.text[start:], func(c byte) bool { return c != '"' && c != '\'' && c != '\n' })
	case sign == ":":
		start = s.skipEmphasis(start)
	}
	from, to = s.value(start)
	value, quoted := s.text[from:to], from > start
	if strings.EqualFold(name, "authorization") && sign != "" && isWord(value) { // the scheme
		return s.value(s.skipSpace(to))
	}
	given := tight || name[0] == '-' && !strings.HasPrefix(value, "-")
	inQuery := tight && at > 0 && (s.text[at-1] == '?' || s.text[at-1] == '&')
	if !counts(strength, value, given, inQuery, sign != "", quoted) && !s.isSetting(at, end, value, strength) {
		return 0, 0
	}
	return from, to
}

// counts reports whether a name of this strength makes its value a credential.
func counts(strength strength, value string, given, inQuery, signed, quoted bool) bool {
	switch strength {
	case strong:
		return given || signed
	case likely:
		return given || signed && (quoted || looksIssued(value))
	case weak:
		return given || signed && looksChosen(value)
	default:
		return inQuery && len(value) >= 8 || (given || signed) && len(value) >= 8 && looksChosen(value)
	}
}

// isSetting reports a name and a value with only a space between: `config set api_token x`, `WITH PASSWORD 'x'`.
func (s *scanner) isSetting(at, end int, value string, strength strength) bool {
	name, rest := s.text[at:end], s.text[end:]
	if strength < likely || !strings.HasPrefix(rest, " ") {
		return false
	}
	return strings.Contains(name, "_") && looksIssued(value) || strength == strong && strings.HasPrefix(rest, " '")
}

// element finds the text of <name>text</name>.
func (s *scanner) element(name string, at int, strength strength) (from, to int) {
	inner, rest, _ := strings.Cut(s.text[at:min(at+1024, len(s.text))], "</")
	if strength < likely || !strings.HasPrefix(rest, name) {
		return 0, 0
	}
	return at, at + len(inner)
}

// skipEmphasis passes the Markdown between a label's colon and its value.
func (s *scanner) skipEmphasis(at int) int {
	return at + span(s.text[at:], func(c byte) bool { return c == '*' || c == '`' || c == ' ' })
}

// paired finds the value where the name is itself data: setenv("API_TOKEN", "v"), and name: API_TOKEN, value: v.
func (s *scanner) paired(end int) (from, to int) {
	gap := span(s.text[end:min(end+40, len(s.text))], func(c byte) bool { return strings.IndexByte("\"'\\, \t\r\n", c) >= 0 })
	next := end + gap
	word := s.text[next:s.wordEnd(next)]
	if gap > 0 && (strings.EqualFold(strings.TrimLeft(word, "-"), "value") || word == "ParameterValue") {
		from, to = s.assigned(next, next+len(word), strong)
		return from, to
	}
	if between := s.text[end:next]; between == `", "` || between == `', '` || between == `","` {
		from, to = s.value(next - 1)
		if looksChosen(s.text[from:to]) {
			return from, to
		}
	}
	return 0, 0
}

// maxAside is how many words may stand between a name and its value: "the password for the staging admin account is x".
const maxAside = 8

// inSentence finds a credential that a sentence gives. It stands right after the name, or after a word that leads to it.
func (s *scanner) inSentence(at int, strength strength) (from, to int) {
	led := true
	for range maxAside {
		start := at + span(s.text[at:], func(c byte) bool { return c <= ' ' || c == '*' || c == '`' })
		gap := s.text[at:start]
		size := span(s.text[start:], func(c byte) bool { return c > ' ' && c != '*' && c != '`' })
		token := s.text[start : start+size]
		switch {
		case token == "" || gap == "" && token[0] != ':', strings.ContainsAny(token, "|;") && len(token) <= 2:
			return 0, 0
		case strings.Contains(gap, "\n") && !strings.HasSuffix(strings.TrimRight(s.text[:at], "*`"), ":"):
			return 0, 0
		}
		from, to = s.value(start)
		to = from + len(strings.TrimRight(s.text[from:min(to, max(from, start+size))], ".,:?"))
		value := s.text[from:to]
		if led && (looksChosen(value) && (strength == strong || len(value) >= 12) || strength == strong && token[0] == '\'') {
			return from, to
		}
		if strings.HasSuffix(token, ".") {
			return 0, 0
		}
		led, at = leadsToValue(token), start+size
	}
	return 0, 0
}

func leadsToValue(token string) bool {
	switch strings.ToLower(token) {
	case "is", "was", "to", "be", "as", "by", "now", "still", "of", "=", "-", "–", "—", "->", "→", "=>":
		return true
	}
	return strings.HasSuffix(token, ":")
}
