// Package rule reads what an operator writes: blocks of rules, standing permissions,
// rules in prose and a company's rules. docs/reference/rules.md is the grammar.
package rule

import (
	"slices"
	"strconv"
	"strings"

	"bailiff/record"
)

// Origin is how a rule came to hold.
type Origin string

// The origins.
const (
	FromBlock   Origin = "block"
	FromProse   Origin = "prose"
	FromCompany Origin = "company"
	FromFloor   Origin = "floor"
)

// Rule is one rule. It is stored on the chain: add fields, and change none.
type Rule struct {
	Kind Kind `json:"kind"`
	// Patterns are globs, branches, or one command. Any of them may match.
	Patterns []string `json:"patterns,omitempty"`
	Except   []string `json:"except,omitempty"`
	Ask      bool     `json:"ask,omitempty"`    // put the call to the operator instead of refusing it
	Shadow   bool     `json:"shadow,omitempty"` // record what would be held, and stop nothing
	Reason   string   `json:"reason,omitempty"`
	Origin   Origin   `json:"origin,omitempty"`
	File     string   `json:"file,omitempty"` // absolute; for a company's rule, its account
	Line     int      `json:"line,omitempty"`
	// Base is the folder that globs start from, relative to the work tree's root.
	Base string `json:"base,omitempty"`
	// Repos limits a company's rule to repositories, as globs over HOST/OWNER/NAME.
	Repos []string `json:"repos,omitempty"`
	// Firm marks a company's rule that the operator can neither lift nor suspend.
	Firm bool `json:"firm,omitempty"`
	// Above are the folders above the work tree whose files have the rule, such as "..". Its globs start at those too.
	Above []string `json:"above,omitempty"`

	loose []string // the patterns that may be one path or several: see Settle
}

// Command is the pattern of a rule that takes one, such as before-commit.
func (r Rule) Command() string { return strings.Join(r.Patterns, ", ") }

// String is the rule as the operator would write it, without its reason.
func (r Rule) String() string {
	text := string(r.Kind)
	if r.Ask {
		text = "ask " + text
	}
	if len(r.Patterns) > 0 {
		text += ": " + r.list(r.Patterns)
	}
	if r.Kind.Spec().About == Running {
		for _, except := range r.Except {
			text += " except " + r.list([]string{except})
		}
	} else if len(r.Except) > 0 {
		text += " except " + r.list(r.Except)
	}
	return text
}

// list quotes the patterns that would otherwise be read as more than one.
func (r Rule) list(patterns []string) string {
	quoted := make([]string, len(patterns))
	for i, p := range patterns {
		quoted[i] = p
		commented := new(Rule).takeComment(p, commentMarks) != p
		_, _, excepted := cutOutside(p, " except ")
		several := len(splitCommands(p)) > 1
		if r.Kind.Paths() {
			several = len(splitList(p)) > 1 || strings.Contains(p, " ")
		}
		if commented || excepted || several {
			quoted[i] = `"` + p + `"`
		}
	}
	return strings.Join(quoted, ", ")
}

// Text is the rule's whole line in a block.
func (r Rule) Text() string {
	if r.Reason == "" {
		return r.String()
	}
	return r.String() + " # " + r.Reason
}

// Key is the same for two rules that stop the same calls in the same way, wherever they are written.
func (r Rule) Key() string {
	key := r.Base + "\t" + r.String()
	if r.Shadow {
		key += "\tshadow"
	}
	if r.Origin != FromBlock && r.Origin != "" {
		key += "\t" + string(r.Origin)
	}
	return key
}

// Written is the rule for a block that means the same as r, which was read from prose.
func (r Rule) Written() Rule {
	r.Origin, r.Shadow = FromBlock, false
	r.Patterns = slices.Clone(r.Patterns)
	for i, pattern := range r.Patterns {
		if r.Kind != OnlyWrite {
			r.Patterns[i] = AtTop(pattern)
		}
	}
	return r
}

// ID is a short name for the rule, which a person can type.
func (r Rule) ID() string {
	// The list of ignored rules goes by id, and the first release read "by hand" as no-write.
	if r.Origin == FromProse && r.Kind == NoHandEdit {
		r.Kind = NoWrite
	}
	return record.Sum([]byte(r.Key())).String()[:6]
}

// Scoped is the rule with the folder that its paths start from.
func (r Rule) Scoped() string {
	if r.Base != "" {
		return r.String() + " (in " + r.Base + ")"
	}
	return r.String()
}

// Source says where the rule came from. show spells a file's path.
func (r Rule) Source(show func(path string) string) string {
	switch {
	case r.Origin == FromCompany:
		return strings.TrimSuffix("company rules of "+r.File, " of ")
	case r.Origin == FromFloor:
		return "built in"
	case r.File == "":
		return "given directly"
	}
	return show(r.File) + ":" + strconv.Itoa(r.Line)
}

// Problem is a line that could not be read. The other lines still hold.
type Problem struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"` // the cause, then a suggestion
}

// Describe is the problem on one line. show spells a file's path.
func (p Problem) Describe(show func(path string) string) string {
	if p.Line == 0 {
		return show(p.File) + ": " + p.Message
	}
	return show(p.File) + ":" + strconv.Itoa(p.Line) + ": " + p.Message
}
