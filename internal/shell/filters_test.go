//go:build linux

package shell

import (
	"strings"
	"testing"
)

// What we work out of a filter's output is what the real program prints.
func TestFiltersAgainstRealPrograms(t *testing.T) {
	const text = "A=1\nKEY=a+b (c)\n\n# note: A=2\nurl=x://h:80/p\nlast word\n"
	p := newFolder(t, map[string]string{"f": text})
	for _, line := range []string{
		"grep A f", "grep -v '^#' f", "grep -i key f", "grep 'a+b (c)' f", `grep '^\(A\|url\)=' f`, "grep -E '^(A|url)=' f", "grep -F 'h:80/' f", "grep -w A f",
		"grep -x A=1 f", "grep -e KEY -e last f", "grep -B1 -A2 KEY f", "grep -o '[[:upper:]]*=' f", `grep '\<word\>' f`, "head -2 f", "tail -n 2 f", "head -c 6 f",
		"cut -d= -f2- f", "cut -d: -f1,3 f", "cut -c2-4 f", "sed -n 2,4p f", "sed -n '$p' f", "sed '/^#/d; s/a/[&]/g' f", `sed -E 's|(.)=(.)|\2$\1|' f`, "sed 2q f",
		"sed -n '/KEY/,/note/p' f", "sed -n 's/^A=//p' f", "sed '/A/!d' f", "awk -F= '/^[A-Z]/ {print $2}' f", "awk '!/=/' f", "cat f | grep = | tail -1 | cut -d/ -f3",
		"tail -n +5 f", "tail -c 7 f", "tac f | head -2", "grep = f | grep -v '#' | sort -r | head -1", "awk 'NR>=2 && NR<5 || /last/' f", "awk 'NR!=2' f",
		"awk '/KEY/,/note/' f", "awk 'NR==2,NR==4' f", `awk -F= '$1=="A" {print $2}' f`, "awk -F= '$1 !~ /^(A|KEY)$/' f", `grep -P '^\w+(?==)' f`,
	} {
		want, err := p.command("bash", line).Output()
		if err != nil {
			t.Fatal(line, err)
		}
		reads := p.analyze(line).Reads
		if got := reads[0].filter.Apply(text); strings.TrimSpace(got) != strings.TrimSpace(string(want)) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
