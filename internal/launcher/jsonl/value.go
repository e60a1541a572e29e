// Package jsonl reads the JSON that launchers write, as one value or a value
// to a line, without decoding the parts that nobody asks for.
package jsonl

import (
	"iter"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/tidwall/gjson"
)

// Value is the text of a JSON value; empty if it is absent. Nearly all of a
// payload or a transcript is long strings that we pass over, and Value does
// that at the speed of strings.IndexByte, with no recursion. It checks
// structure only, which is enough to tell a truncated value from a whole one.
type Value string

// skipSpace returns the index of the first byte from i on that is not white space.
func skipSpace(s string, i int) int {
	for i < len(s) && s[i] <= ' ' {
		i++
	}
	return i
}

// stringEnd returns the index after the string that opens at i, or -1.
func stringEnd(s string, i int) int {
	for {
		n := strings.IndexByte(s[i+1:], '"')
		if n < 0 {
			return -1
		}
		i += n + 1
		slash := i - 1
		for s[slash] == '\\' {
			slash--
		}
		if (i-slash)%2 == 1 {
			return i + 1
		}
	}
}

// valueEnd returns the index after the value that starts at i, or -1.
func valueEnd(s string, i int) int {
	switch {
	case i >= len(s):
		return -1
	case s[i] == '"':
		return stringEnd(s, i)
	case s[i] != '{' && s[i] != '[':
		start := i
		for i < len(s) && s[i] > ' ' && s[i] != ',' && s[i] != '}' && s[i] != ']' {
			i++
		}
		if i == start {
			return -1
		}
		return i
	}
	for depth := 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			i = stringEnd(s, i) - 1
			if i < 0 {
				return -1
			}
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

// Each calls f with the members of an object until it returns false. It
// reports false if v is not an object, or is broken before that point.
func (v Value) Each(f func(key string, member Value) bool) bool {
	s := string(v)
	i := skipSpace(s, 0)
	if i == len(s) || s[i] != '{' {
		return false
	}
	for i = skipSpace(s, i+1); i < len(s) && s[i] == '"'; {
		keyEnd := stringEnd(s, i)
		if keyEnd < 0 {
			return false
		}
		colon := skipSpace(s, keyEnd)
		start := skipSpace(s, colon+1)
		end := valueEnd(s, start)
		if end < 0 || s[colon] != ':' {
			return false
		}
		if !f(s[i+1:keyEnd-1], Value(s[start:end])) {
			return true
		}
		i = skipSpace(s, end)
		if i < len(s) && s[i] == ',' {
			i = skipSpace(s, i+1)
		}
	}
	return i < len(s) && s[i] == '}' && skipSpace(s, i+1) == len(s)
}

// Items yields the elements of an array.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for s, i := string(v), 0; v.IsArray() && i < len(s) && s[i] != ']'; {
			start := skipSpace(s, i+1)
			end := valueEnd(s, start)
			if end < 0 || !yield(Value(s[start:end])) {
				return
			}
			i = skipSpace(s, end)
		}
	}
}

// Get follows keys through nested objects.
func (v Value) Get(keys ...string) Value {
	for _, want := range keys {
		object := v
		v = ""
		object.Each(func(key string, member Value) bool {
			if key == want {
				v = member
			}
			return v == ""
		})
	}
	return v
}

// IsString reports whether v is a string.
func (v Value) IsString() bool { return len(v) >= 2 && v[0] == '"' }

// IsArray reports whether v is a list.
func (v Value) IsArray() bool { return v != "" && v[0] == '[' }

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return v != "" && v[0] == '{' }

// Given reports whether v is there, and is not null.
func (v Value) Given() bool { return v != "" && v != "null" }

// Word is a string that needs no unescaping, such as a type. It shares v's memory.
func (v Value) Word() string {
	if !v.IsString() {
		return ""
	}
	return string(v[1 : len(v)-1])
}

// Str is a string's content, in memory of its own; empty for any other value.
func (v Value) Str() string {
	rest := v.Word()
	var b strings.Builder
	b.Grow(len(rest))
	for {
		i := strings.IndexByte(rest, '\\')
		if i < 0 || i == len(rest)-1 {
			b.WriteString(rest)
			return b.String()
		}
		b.WriteString(rest[:i])
		n := 2
		switch c := rest[i+1]; c {
		case 'n':
			b.WriteByte('\n')
		case 't':
			b.WriteByte('\t')
		case 'r':
			b.WriteByte('\r')
		case 'b':
			b.WriteByte('\b')
		case 'f':
			b.WriteByte('\f')
		case 'u':
			var r rune
			r, n = codePoint(rest[i:])
			b.WriteRune(r)
		default:
			b.WriteByte(c)
		}
		rest = rest[i+n:]
	}
}

// codePoint reads the \uXXXX, or the pair of them, that s starts with, and returns its length too.
func codePoint(s string) (rune, int) {
	unit := func(at int) rune {
		if len(s) >= at+6 && s[at:at+2] == `\u` {
			if n, err := strconv.ParseUint(s[at+2:at+6], 16, 16); err == nil {
				return rune(n)
			}
		}
		return -1
	}
	first := unit(0)
	if first < 0 {
		return unicode.ReplacementChar, 2
	}
	if utf16.IsSurrogate(first) {
		if r := utf16.DecodeRune(first, unit(6)); r != unicode.ReplacementChar {
			return r, 12
		}
	}
	return first, 6
}

// Int returns a whole number, and whether v is one.
func (v Value) Int() (int, bool) {
	n, err := strconv.Atoi(string(v))
	return n, err == nil
}

// Millis reads a number of milliseconds.
func (v Value) Millis() time.Duration {
	n, _ := v.Int()
	return time.Duration(n) * time.Millisecond
}

// Time reads a time in the form of RFC 3339; zero if v is none.
func (v Value) Time() time.Time {
	t, _ := time.Parse(time.RFC3339Nano, v.Word())
	return t
}

// Text is what a model reads in a string, a block with "text", or a list of those.
func (v Value) Text() string {
	switch {
	case v.IsObject():
		return v.Get("text").Str()
	case !v.IsArray():
		return v.Str()
	}
	var parts []string
	for item := range v.Items() {
		if item.IsObject() {
			item = item.Get("text")
		}
		if item.IsString() {
			parts = append(parts, item.Str())
		}
	}
	return strings.Join(parts, "\n")
}

// Quote spells s as a JSON string.
func Quote(s string) string { return string(gjson.AppendJSONString(nil, s)) }
