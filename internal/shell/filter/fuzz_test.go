package filter

import (
	"strings"
	"testing"
)

// A search and its inverse pass every line between them, so a credential cannot be taken to be hidden from both.
func FuzzSearch(f *testing.F) {
	f.Add(`^A\(PI\|B\)_[[:upper:]]*=`, "API_KEY=1\nPORT=2\n", uint8(0))
	f.Add(`(?<=a)\d{2,}|\<b`, "a12\r\nb", uint8(1))
	f.Fuzz(func(t *testing.T, pattern, text string, syntax uint8) {
		search := Search{Patterns: []string{pattern}, Syntax: Syntax(syntax % 4)}
		passed := search.Filter().Apply(text)
		search.Invert = true
		if rest := search.Filter().Apply(text); len(passed)+len(rest) < len(text) {
			t.Errorf("%q and %q", passed, rest)
		}
	})
}

// Whatever a program is said to give away is whole lines of the text.
func FuzzPrograms(f *testing.F) {
	f.Add(`/KEY/s/=.*/=\1&/gp;2,$d`, "KEY=1\nB=2\n")
	f.Add(`/^A/ {print $1, $NF}`, "A=b=c")
	f.Add("1,3-", "a=b=c=d\n")
	f.Fuzz(func(t *testing.T, code, text string) {
		sed, _ := Sed(ParseSed(code), Basic, false)
		awk, _ := Awk(code, "=")
		JSON(code).Source(text)
		for _, filter := range []Filter{sed, awk, Cut("=", code), Cut("", code), Setting(code)} {
			for line := range strings.Lines(filter.Source(text)) {
				if len(text) <= maxTraced && !strings.Contains(text, strings.TrimSuffix(line, "\n")) {
					t.Errorf("it gives away %q", line)
				}
			}
		}
	})
}
