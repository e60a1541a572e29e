package lex

import (
	"strconv"
	"strings"
	"testing"
)

// Unescape undoes Go's quoting of any text without a NUL.
func FuzzUnescape(f *testing.F) {
	f.Add("a\t\"é\\\xff\u2028[a-*")
	f.Fuzz(func(t *testing.T, text string) {
		Match(text, Unescape(text))
		quoted := strconv.QuoteToASCII(text)
		if got := Unescape(quoted[1 : len(quoted)-1]); got != strings.ReplaceAll(text, Unknown, Separator) {
			t.Errorf("%s gives %q", quoted, got)
		}
	})
}
