// Package suggest proposes a rule for each directive in an instruction file that a rule can express.
//
// A proposal never says more than its sentence. Where a sentence depends on something
// that no rule can see, such as "when you change the API", it is listed as not enforceable.
//
// Package prose takes the file into sentences. Here each is cut into clauses of words in one spelling (document.go,
// clause.go, spelling.go), and each clause is read for what it forbids (bans.go) and for what must pass first (duties.go).
// The readers look for the few words that give a clause its shape, and pass over those that they do not know. Only where
// an unknown word could narrow an order, as "parser" does in "after changing the parser", does it stop a proposal.
// The hook does not link this package, so it is free to use regular expressions. They are kept for code and paths.
package suggest

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"bailiff/internal/rule"
	"bailiff/internal/rule/prose"
)

// Directive is a sentence that tells an agent what to do, or not to.
type Directive struct {
	Line     int
	Sentence string
	Rules    []rule.Rule // empty if no rule can enforce it
}

// Read returns the directives in the text of an instruction file. dir is the folder that it speaks of, and name its path from there.
func Read(text, dir, name string) (directives []Directive) {
	for _, s := range readDocument(text, dir, name).sentences {
		var rules []rule.Rule
		for _, c := range s.clauses {
			rules = slices.Concat(rules, prohibitions(c), checksBefore(c))
		}
		rules = usable(rules)
		if len(rules) > 0 || s.givesOrder() {
			directives = append(directives, Directive{Line: s.line, Sentence: forReading(s.inContext()), Rules: rules})
		}
	}
	return directives
}

// inContext returns a sentence's text. One that only completes what it stands under comes after those words.
func (s *sentence) inContext() string {
	if !s.opens() || s.momentIn(s.words).kind != "" || s.words.has("never") {
		return s.text
	}
	for _, lead := range s.leads() {
		if s.momentIn(lead.words.whole()).kind != "" || len(lead.title()) > 0 && !lead.explainsHeading() {
			return strings.TrimLeft(lead.text, "# ") + " … " + s.text
		}
	}
	return s.text
}

var emphasis = pattern("(`[^`]*`)|\\*\\*|\\]\\([^)]*\\)|\\[")

// forReading puts a sentence on one line, without its emphasis or the targets of its links.
func forReading(text string) string {
	return strings.Join(strings.Fields(emphasis().ReplaceAllString(text, "$1")), " ")
}

// givesOrder reports whether a sentence is worth listing although it gave no rule.
func (s *sentence) givesOrder() bool {
	if s.inCode || s.introduces || s.form == prose.Heading {
		return false
	}
	return slices.ContainsFunc(s.clauses, func(c *clause) bool {
		start, rest := c.words.cut("never always must avoid")
		atMoment := c.momentIn(c.words).kind != "" && slices.ContainsFunc(c.words, func(w word) bool { return w.exactly("run ensure") })
		return len(rest) > 0 && isAddressed(start) && c.mark != "(" || len(c.bans()) > 0 && c.before == nil || atMoment
	})
}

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

func one(kind rule.Kind, patterns ...string) []rule.Rule {
	if len(patterns) == 0 {
		return nil
	}
	var distinct []string
	for _, p := range patterns {
		if !slices.Contains(distinct, p) {
			distinct = append(distinct, p)
		}
	}
	return []rule.Rule{{Kind: kind, Patterns: distinct}}
}

// An expression is a regular expression. It is compiled when it is first needed, so that other commands start no later.
type expression func() *regexp.Regexp

func pattern(parts ...string) expression {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(parts, "")) })
}

func (e expression) has(text string) bool { return e().MatchString(text) }
