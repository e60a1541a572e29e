// Package suggest proposes a rule for each directive in an instruction file that a rule can express.
//
// A proposal never says more than its sentence. Where a sentence depends on something
// that no rule can see, such as "when you change the API", it is listed as not enforceable.
//
// Package prose takes the file apart. Here each sentence is put in plain words (document.go), and read for
// what it forbids (from orders.go) and for what must pass first (from before.go). Either reader first rewords
// the sentence by a table, so a new way of saying an old thing is one more row there.
// The hook does not link this package, so it is free to use regular expressions.
package suggest

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"bailiff/internal/rule"
)

// Directive is a sentence that tells an agent what to do, or not to.
type Directive struct {
	Line     int
	Sentence string
	Rules    []rule.Rule // empty if no rule can enforce it
}

// Read returns the directives in the text of an instruction file. dir is the folder that it speaks of.
func Read(text, dir string) (directives []Directive) {
	for _, s := range readDocument(text, dir).sentences {
		rules := usable(slices.Concat(prohibitions(s), choiceOfTool(s), checksBefore(s)))
		if len(rules) > 0 || s.givesOrder() {
			directives = append(directives, Directive{Line: s.line, Sentence: forReading(s.inContext()), Rules: rules})
		}
	}
	return directives
}

// inContext returns a sentence's text. One that only completes what it stands under comes after those words.
func (s *sentence) inContext() string {
	if !s.opens() || momentIn(s.words).kind != "" || negation.has(s.words) {
		return s.text
	}
	for _, lead := range s.leads() {
		if momentIn(lead.words).kind != "" || lead.title() != (title{}) {
			return strings.TrimLeft(lead.text, "# ") + " … " + s.text
		}
	}
	return s.text
}

var saysOrder = pattern(`(^|[:;,] |\byou )(never|do not|always|must|avoid)\b`)

// givesOrder reports whether a sentence is worth listing although it gave no rule.
func (s *sentence) givesOrder() bool {
	if s.inCode || s.introduces {
		return false
	}
	return mentionsAny(s.words, "never", "do not", "always", "must", "avoid") && saysOrder.has(s.words) ||
		s.forbidden() || momentIn(s.words).kind != "" && tellsToRun.has(s.words)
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

// mentionsAny is a quick first look, which spares most sentences the regular expressions.
func mentionsAny(words string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(words, part) })
}

// A phrase is a regular expression over a sentence's words. It is compiled when it is first needed, so that other commands start no later.
type phrase func() *regexp.Regexp

// pattern makes a phrase, in which § stands for a piece of code. Last in a class, it is only the sign.
func pattern(parts ...string) phrase {
	return sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(strings.NewReplacer("§]", "§]", "§", `(?:§\d+)`).Replace(strings.Join(parts, "")))
	})
}

func (p phrase) has(words string) bool             { return p().MatchString(words) }
func (p phrase) groups(words string) []string      { return p().FindStringSubmatch(words) }
func (p phrase) places(words string) [][]int       { return p().FindAllStringSubmatchIndex(words, -1) }
func (p phrase) all(words string) []string         { return p().FindAllString(words, -1) }
func (p phrase) split(words string) []string       { return p().Split(words, -1) }
func (p phrase) replace(words, with string) string { return p().ReplaceAllString(words, with) }

// upTo returns the words that come before the phrase, which is all of them if it is not there.
func (p phrase) upTo(words string) string {
	at := p().FindStringIndex(words)
	if at == nil {
		return words
	}
	return words[:at[0]]
}

// A rewording puts one way of saying a thing in the words that are read. means may have $1 for a group of says.
type rewording struct {
	says  phrase
	means string
}

func reword(words string, table []rewording) string {
	for _, way := range table {
		words = way.says.replace(words, way.means)
	}
	return words
}
