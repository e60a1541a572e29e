// Package suggest proposes a rule for each directive in an instruction file that a rule can express.
//
// A proposal never says more than its sentence. Where a sentence depends on something
// that no rule can see, such as "when you change the API", it is listed as not enforceable.
// The hook does not link this package, so it is free to use regular expressions.
package suggest

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"bailiff/internal/rule"
)

// Directive is a sentence that tells an agent what to do, or not to.
type Directive struct {
	Line     int
	Sentence string
	Rules    []rule.Rule // empty if no rule can enforce it
}

// Read returns the directives in the text of an instruction file. project is the folder that it speaks of.
func Read(text string, project fs.FS) (directives []Directive) {
	p := &folder{files: project}
	for _, block := range shellBlock.FindAllStringSubmatch(text, -1) {
		for line := range strings.Lines(block[1]) {
			program, _, _ := strings.Cut(strings.TrimSpace(line), " ")
			p.programs = append(p.programs, program)
		}
	}
	for _, s := range sentences(text) {
		var rules []rule.Rule
		for _, read := range []func(sentence, *folder) []rule.Rule{prohibitions, choiceOfTool, checksBefore} {
			rules = append(rules, read(s, p)...)
		}
		rules = usable(rules)
		if len(rules) > 0 || orders.MatchString(s.words) || s.forbidden {
			directives = append(directives, Directive{Line: s.line, Sentence: s.text, Rules: rules})
		}
	}
	return directives
}

var shellBlock = regexp.MustCompile("(?s)```(?:sh|bash|shell|zsh)\n(.*?)```")

// orders finds the sentences that are worth listing although they gave no rule.
var orders = regexp.MustCompile(`(^|[:;,] |\byou )(never|do not|always|must|avoid)\b`)

// usable keeps the rules that a block would read back as they are, each once.
func usable(rules []rule.Rule) (kept []rule.Rule) {
	for _, r := range rules {
		written, err := rule.Parse(r.String())
		same := func(other rule.Rule) bool { return other.String() == written.String() }
		if err == nil && written.String() == r.String() && !slices.ContainsFunc(kept, same) {
			kept = append(kept, written)
		}
	}
	return kept
}

// pattern compiles a regular expression in which § stands for a piece of inline code.
func pattern(parts ...string) *regexp.Regexp {
	return regexp.MustCompile(strings.ReplaceAll(strings.Join(parts, ""), "§", `§\d+`))
}
