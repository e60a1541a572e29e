// Package plain makes text from users, agents and models safe to show.
package plain

import (
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Text neutralises everything that could steer a terminal or reorder what a
// reader sees. Newlines and tabs stay.
func Text(s string) string {
	if !strings.ContainsFunc(s, steers) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if steers(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func steers(r rune) bool {
	return r != '\n' && r != '\t' && unicode.IsControl(r) || r == utf8.RuneError ||
		r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
}

// Line is Text on one line of at most limit bytes.
func Line(s string, limit int) string {
	return Cut(Text(strings.Join(strings.Fields(s), " ")), limit)
}

// Cut shortens s to at most limit bytes, ending it with an ellipsis if it did.
func Cut(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:max(0, limit-len("…"))], "") + "…"
}

// Tilde shortens a path within the user's folder: "~/src/app".
func Tilde(user, path string) string {
	if user != "" && strings.HasPrefix(path, user+string(filepath.Separator)) {
		return "~" + path[len(user):]
	}
	return path
}

// Count spells a number of things: "1 line", "2 lines".
func Count[N int | int64](n N, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return strconv.FormatInt(int64(n), 10) + " " + thing
}

// Span spells a length of time roughly: "40 seconds", "3 hours".
func Span(d time.Duration) string {
	switch {
	case d < 2*time.Minute:
		return Count(int(max(d, time.Second)/time.Second), "second")
	case d < 2*time.Hour:
		return Count(int(d/time.Minute), "minute")
	}
	return Count(int(d/time.Hour), "hour")
}
