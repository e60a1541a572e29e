package reply

import (
	"slices"
	"strings"
)

// part is the words between two commas, or between words such as "and" and "but". The parts of a sentence are read from left to right.
type part struct {
	tokens
	opener token  // what divides it from the part before
	aside  tokens // what it has in brackets, which is read after it
	rest   tokens // the sentence after it
	memory
}

// memory is what the earlier parts of a sentence mean for the next.
type memory struct {
	previous tokens  // the last part
	listed   []Claim // the checks in "build, lint and …", which wait for their result
	named    []Claim // the last checks that were named, which "they" or a bare "passed" is about
	doer     voice   // who did the last deed, and so does the next in "committed and pushed"
	ran      bool    // the list is of what the agent ran
	supposed bool    // an "if" or a "she says" is in force, until a dash or a "but"
	doubted  bool    // a "should" or a "not … that" is in force, until a comma
	inside   bool    // the parts are in brackets
}

// partsOf cuts a sentence into its parts.
func partsOf(sentence tokens) []part {
	parts, depth := []part{{}}, 0
	for i, t := range sentence {
		p, outside := &parts[len(parts)-1], depth == 0
		depth = nesting(depth, t)
		switch {
		case !outside && depth > 0:
			p.aside = append(p.aside, t)
		case !outside || depth > 0: // the brackets themselves
		case !t.is(separator | turn):
			p.tokens = append(p.tokens, t)
		case len(p.tokens)+len(p.aside) > 0:
			p.rest = sentence[i:]
			parts = append(parts, part{opener: t})
		case t.is(turn) && len(parts) > 1: // in ", but" the comma adds nothing
			p.opener, parts[len(parts)-2].rest = t, sentence[i:]
		}
	}
	return parts
}

// recall gives a part what it keeps of the memory.
func (p *part) recall(m memory) {
	p.memory = m
	if p.opener.is(turn) || p.opener.says(":") {
		p.listed, p.ran = nil, false
	}
	if p.opener.says(";", "but") || p.has(now) && !m.previous.has(condition) {
		p.supposed = false
	}
	joined := p.opener.says("and") || p.inside && p.opener.text == "" || len(p.listed) > 0
	purpose := p.opener.says("so") && !m.doer.own // "run this so the tests pass", unlike "I fixed it so the tests pass"
	p.doubted = !p.narrates() && (m.doubted && joined || purpose)
}

// remembered returns the memory for the part after this one.
func (p *part) remembered() memory {
	m := p.memory
	m.previous = p.tokens
	// What the agent says it did is one statement, and what follows is another.
	m.supposed = m.supposed || p.has(condition|hearsay) && !p.narrates() || p.at(0).is(earlier) || p.at(0).says("in") && p.at(1).says("ci")
	if p.rest.at(0).says(":") && p.previous == nil && len(p.tokens) < 7 { // a label, as in "Expected: all tests pass"
		m.supposed = p.has(prospect|condition|recital|earlier) || p.at(0).says("not")
	}
	m.doubted = m.doubted || p.has(modal) && !p.narrates() || p.has(negation) && p.says("that")
	return m
}

// hedged reports whether what the word at i says is supposed, wished for, reported or about another time.
func (p *part) hedged(i int) bool {
	left := p.tokens[:i]
	when := left.index(earlier)
	before := when >= 0 && !left.has(now) && !left.at(when+1).is(failure|passed) // "the previously failing test" is not
	after := slices.IndexFunc(left, func(t token) bool { return t.says("after", "as") })
	awaited := after >= 0 && (len(left[after:].trimEnd(link)) < 4 || left.says("each")) && !left.has(every) // "after the build succeeds"
	// "It was missed because the tests passed" and "without the guard they passed" tell of other code.
	story := (p.opener.says("because", "since", "while") || p.previous.at(0).says("with", "without")) && (p.has(past) || pastTense(p.at(i)))
	// "With Redis running, they pass", "in CI, they pass" and "on your machine they pass" are about other circumstances.
	elsewhere := p.previous.at(0).says("with") && p.previous.last().is(ran) || left.has(discounted) && left.at(0).is(preposition)
	return elsewhere || p.supposed || p.doubted || before || story || awaited || left.has(condition|modal|hearsay) || left.at(0).says("to")
}

// qualified reports whether what follows the word at i takes it back, or gives it to another time.
func (p *part) qualified(i int) bool {
	right, next := p.tokens[i+1:], p.rest.at(1)
	story := p.at(i).says("passed") && right.at(0).says("with") && right.at(1).says("the") // "it passed with the bug in place"
	otherCode := story || right.onBase() && p.at(i).is(passed) || p.aside.onBase()
	denied := len(right) == 0 && p.rest.at(0).says(":") && (next.is(cross) || len(p.rest) == 2 && next.is(negation)) // "Pushed: no"
	return otherCode || denied || right.has(condition|earlier|discounted) || p.aside.at(0).is(earlier|discounted) ||
		right.at(0).says("=") || p.rest.at(0).says("because") || p.rest.at(0).says("but") && next.says("only")
}

// asserts reports whether what the word at i says is simply stated.
func (p *part) asserts(i int) bool {
	return !p.hedged(i) && !p.tokens[:i].has(negation) && !p.qualified(i)
}

// onBase reports whether the words speak of how things are on the main branch.
func (ts tokens) onBase() bool {
	name := strings.TrimPrefix(ts.after(preposition).at(0).text, "origin/")
	return ts.says("on") && (name == "main" || name == "master")
}

// narrates reports whether the words open by telling what the agent did.
func (ts tokens) narrates() bool {
	for ts.at(0).is(agent | link | tick) {
		ts = ts[1:]
	}
	return pastTense(ts.at(0))
}

func pastTense(t token) bool {
	return t.kind == word && len(t.text) > 4 && strings.HasSuffix(t.text, "ed") || t.is(ran|made|added) || t.says("rewrote", "done")
}
