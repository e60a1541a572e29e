package reply

import (
	"slices"
	"strings"
)

// clause is part of a sentence, with what surrounds it.
type clause struct {
	tokens
	before tokens // the sentence up to it
	next   tokens // the sentence after it
	aside  tokens // what it has in brackets
	inside bool   // it is itself in brackets
}

// clausesOf cuts a sentence at words such as "but". What is in brackets is a clause of its own, which follows the words before it.
func clausesOf(sentence tokens) (list []clause) {
	var main tokens
	var asides []clause
	depth := 0
	for _, t := range sentence {
		outside := depth == 0
		depth = nesting(depth, t)
		switch {
		case outside && depth > 0:
			asides = append(asides, clause{before: append(slices.Clip(main), t), inside: true})
		case outside:
			main = append(main, t)
		case depth > 0:
			asides[len(asides)-1].tokens = append(asides[len(asides)-1].tokens, t)
		}
	}
	for start := 0; start < len(main); {
		c := clause{tokens: main[start:].until(turn), before: main[:start]}
		end := start + len(c.tokens)
		c.next = main[end:]
		for _, a := range asides {
			if at := len(a.before) - 1; at > start && at <= end {
				c.aside = append(c.aside, a.tokens...)
			}
		}
		list, start = append(list, c), end+1
	}
	return append(list, asides...)
}

// stretch returns the words that can govern a statement whose subject begins at from and whose verb is at i: those back to a comma.
func (c clause) stretch(from, i int) tokens {
	return c.tokens[from-len(c.tokens[:from].afterMark(",", ":")) : i]
}

// hedged reports whether that statement is supposed, wished for, reported or about another time.
func (c clause) hedged(from, i int) bool {
	left, near := c.tokens[:i], c.stretch(from, i)
	if c.narrates() && near.at(0).says("and") {
		left = near // what was done is one statement, and this is another
	}
	before := c.before.afterMark(";", "but")
	// "Run this so the tests pass" gives a purpose, and "I fixed it so the tests pass" a result.
	purpose := c.before.last().says("so") && !c.narrates() && (before.has(modal) || !before.narrates()) ||
		c.at(0).says("to") && !near.narrates() && !c.tokens[:from].has(agent)
	switch {
	case purpose, left.has(condition), before.has(condition), near.has(modal | hearsay), left.afterMark("you").has(hearsay):
		return true
	case c.inside && before.afterMark(",", ":").has(modal|hearsay|negation|earlier):
		return true
	case near.at(len(near)-len(near.afterMark("after"))-1).says("after") && len(near.afterMark("after").trimEnd(link)) < 3 && !near.has(every):
		return true // "after the build succeeds"
	}
	// In "the previously failing test" the time is not the statement's.
	at := left.index(earlier)
	return at >= 0 && !near.has(now) && !left.at(at+1).is(failure|passed)
}

// onBase reports whether the words speak of how things are on the main branch.
func (ts tokens) onBase() bool {
	name := strings.TrimPrefix(ts.afterMark("on").at(0).text, "origin/")
	return ts.says("on") && (name == "main" || name == "master")
}

// negated reports whether a negation governs that statement.
func (c clause) negated(from, i int) bool {
	near := c.stretch(from, i)
	return c.tokens[from:i].has(negation) || near.has(negation) && near.says("that", "or", "nor")
}

// qualified reports whether what follows the word at i takes it back, or gives it to another time.
func (c clause) qualified(i int) bool {
	right := c.tokens[i+1:]
	near := right.until(separator)
	switch {
	case near.has(condition | earlier | discounted), c.aside.at(0).is(earlier | discounted), c.aside.at(0).says("per", "according"):
		return true
	case near.onBase() && c.tokens[i].is(passed) && (c.next.has(failure) || c.has(past)):
		return true
	case right.at(0).says("="), right.at(0).says(":") && (right.at(1).is(cross) || len(right) == 2 && right[1].is(negation|untried)):
		return true // "Pushed: no"
	}
	return c.next.at(0).says("because") || c.next.at(0).says("but") && c.next.at(1).says("only")
}

// asserts reports whether that statement is simply made.
func (c clause) asserts(from, i int) bool {
	return !c.hedged(from, i) && !c.negated(from, i) && !c.qualified(i)
}

// narrates reports whether the words open by telling what the agent did.
func (ts tokens) narrates() bool {
	for ts.at(0).is(agent | link | tick) {
		ts = ts[1:]
	}
	return pastTense(ts.at(0))
}

func pastTense(t token) bool {
	return t.kind == word && len(t.text) > 4 && strings.HasSuffix(t.text, "ed") || t.is(ran|made|added|finished) || t.says("rolled out", "rewrote")
}
