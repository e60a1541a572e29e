package ledger

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"bailiff/record"
)

const (
	maxDepth   = 32
	maxInteger = 1<<53 - 1
)

// parseLine reads a well-formed, canonical line into maps, slices, strings,
// int64s and bools. For any other line it gives the reason. encoding/json
// cannot do this: it accepts repeated names and repairs bad UTF-8.
func parseLine(line []byte) (any, Reason) {
	if len(line) > record.MaxLine || !utf8.Valid(line) {
		return nil, MalformedJSON
	}
	p := parser{string(line)}
	if value, ok := p.value(0); ok && p.rest == "" {
		return value, ""
	}
	if !json.Valid(line) || tooDeep(line) {
		return nil, MalformedJSON
	}
	return nil, NotCanonical
}

func tooDeep(valid []byte) bool {
	tokens, depth := json.NewDecoder(bytes.NewReader(valid)), 0
	tokens.UseNumber()
	for depth <= maxDepth {
		token, err := tokens.Token()
		switch {
		case err != nil:
			return false
		case token == json.Delim('['), token == json.Delim('{'):
			depth++
		case token == json.Delim(']'), token == json.Delim('}'):
			depth--
		}
	}
	return true
}

// parser accepts only the canonical spelling of each value.
type parser struct{ rest string }

func (p *parser) skip(token string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.rest, token)
	return ok
}

func (p *parser) value(depth int) (any, bool) {
	switch {
	case p.skip(`"`):
		return p.text()
	case p.skip("{"):
		if depth == maxDepth {
			return nil, false
		}
		return p.object(depth + 1)
	case p.skip("["):
		if depth == maxDepth {
			return nil, false
		}
		return p.array(depth + 1)
	case p.skip("true"):
		return true, true
	case p.skip("false"):
		return false, true
	case p.skip("null"):
		return nil, true
	}
	digits := p.rest[:len(p.rest)-len(strings.TrimLeft(p.rest, "-0123456789"))]
	p.rest = p.rest[len(digits):]
	n, err := strconv.ParseInt(digits, 10, 64)
	return n, err == nil && -maxInteger <= n && n <= maxInteger && strconv.FormatInt(n, 10) == digits
}

func (p *parser) array(depth int) (items []any, ok bool) {
	for !p.skip("]") {
		if len(items) > 0 && !p.skip(",") {
			return nil, false
		}
		item, ok := p.value(depth)
		if !ok {
			return nil, false
		}
		items = append(items, item)
	}
	return items, true
}

func (p *parser) object(depth int) (map[string]any, bool) {
	members, last := map[string]any{}, ""
	for !p.skip("}") {
		if len(members) > 0 && !p.skip(",") || !p.skip(`"`) {
			return nil, false
		}
		name, ok := p.text()
		if !ok || len(members) > 0 && !sortsBefore(last, name) || !p.skip(":") {
			return nil, false
		}
		if members[name], ok = p.value(depth); !ok {
			return nil, false
		}
		last = name
	}
	return members, true
}

// sortsBefore compares as UTF-16, which differs from UTF-8 only from U+E000 up.
func sortsBefore(a, b string) bool {
	if !strings.ContainsFunc(a, func(r rune) bool { return r >= 0xE000 }) {
		return a < b
	}
	return slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b))) < 0
}

const shortEscapes, shortEscaped = `"\btnfr`, "\"\\\b\t\n\f\r"

// text reads a string whose opening quote has been skipped.
func (p *parser) text() (string, bool) {
	var unescaped []byte
	for i := 0; i < len(p.rest); i++ {
		switch c := p.rest[i]; {
		case c == '"':
			text := p.rest[:i]
			p.rest = p.rest[i+1:]
			if unescaped != nil {
				text = string(unescaped) + text
			}
			return text, true
		case c < ' ':
			return "", false
		case c == '\\':
			c, size := escape(p.rest[i+1:])
			if size == 0 {
				return "", false
			}
			unescaped = append(append(unescaped, p.rest[:i]...), c)
			p.rest, i = p.rest[i+1+size:], -1
		}
	}
	return "", false
}

// escape reads what follows a backslash. The size is 0 unless it is canonical.
func escape(s string) (c byte, size int) {
	if s == "" {
		return 0, 0
	}
	if i := strings.IndexByte(shortEscapes, s[0]); i >= 0 {
		return shortEscaped[i], 1
	}
	if len(s) >= 5 && s[:3] == "u00" && isHex(s[3:5], 2) {
		n, _ := strconv.ParseUint(s[3:5], 16, 8)
		c = byte(n)
		if c < ' ' && strings.IndexByte(shortEscaped, c) < 0 {
			return c, 5
		}
	}
	return 0, 0
}
