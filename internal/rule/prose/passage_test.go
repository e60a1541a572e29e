package prose

import (
	"slices"
	"strings"
	"testing"
)

// outline gives each sentence and block of code after the first words of all that it stands under.
func outline(text string) (lines []string) {
	for p, over := range Passages(text) {
		var under string
		for _, outer := range over {
			under += outer.Sentences()[0].Tokens[0].Text + " > "
		}
		if p.Form == Code {
			lines = append(lines, under+p.Language+": "+strings.TrimSpace(p.Text))
		}
		for _, s := range p.Sentences() {
			lines = append(lines, under+s.Text)
		}
	}
	return lines
}

func TestPassages(t *testing.T) {
	for text, want := range map[string][]string{
		"# A\n## B\none\n## C\ntwo":                   {"A", "A > B", "A > B > one", "A > C", "A > C > two"},
		"A\n===\n\nB\n---\none":                       {"A", "A > B", "A > B > one"},
		"Lead:\n- a\n  - b\n\n  more\n- [ ] c\n\nEnd": {"Lead:", "Lead > a", "Lead > a > b", "Lead > a > more", "Lead > c", "End"},
		"Run:\r\n```sh\r\nmake\r\n```\r\nEnd":         {"Run:", "Run > sh: make", "End"},
		"Lead:\n| a | b |\n<!-- c\nd -->":             {"Lead:", "Lead > a: b"},
		"Run `a. b`, e.g. now. **Stop.** Go\nNever x": {"Run `a. b`, e.g. now.", "**Stop.**", "Go", "Never x"},
	} {
		if got := outline(text); !slices.Equal(got, want) {
			t.Errorf("%q\n got %q\nwant %q", text, got, want)
		}
	}
}

func FuzzRules(f *testing.F) {
	f.Add("# A\n\nDo not edit:\n- `tests/` or ``a ` b``\n```\n```\n| x |")
	f.Fuzz(func(t *testing.T, text string) {
		for _, r := range Rules(Text{Text: text, Find: func(string) (bool, bool) { return true, false }}) {
			if r.Line < 1 || r.Line > strings.Count(text, "\n")+1 || len(r.Patterns) == 0 {
				t.Errorf("%+v", r)
			}
		}
	})
}
