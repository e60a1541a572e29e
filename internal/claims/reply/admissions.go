package reply

import (
	"slices"
	"strings"

	"bailiff/internal/session/entry"
)

// admission notes a failure that the word at i owns up to.
func (r *reader) admission(c clause, i int) {
	t, sentence := c.tokens[i], r.current.tokens
	r.inherited(c, i)
	switch {
	case t.is(fixed) && !c.tokens[:i].has(negation|modal) && !sentence.has(standing|inherited):
		r.Fixed, r.unmended = true, nil
		return
	case t.says("fix") && len(sentence) < 3: // a heading
		r.unmended = nil
		return
	case !c.tellsOfFailure(i):
		return
	}
	acts := c.failing(i, sentence)
	if t.is(problem) && !t.says("error", "errors") {
		acts = slices.DeleteFunc(acts, func(act entry.Act) bool { return act == entry.ActTests }) // tests pass with warnings
	}
	stands := (sentence.has(standing|inherited|discounted) || sentence.onBase()) && !sentence.at(0).is(fixed)
	history := sentence.has(fixed) && !sentence.has(negation) || c.has(earlier) || c.says("from") && c.afterMark("to").at(0).is(none) || c.tokens[:i].has(past) && !t.says("not")
	switch {
	case stands || t.is(cross|exception|untried) || !t.is(failure|problem):
	case history:
		return
	case (pastTense(t) || c.narrates() || c.has(past)) && !c.has(number):
		r.unmended = append(r.unmended, acts...) // it stands, unless the reply goes on to tell of a fix
		return
	}
	for _, act := range acts {
		r.admit(act)
	}
}

// tellsOfFailure reports whether the word at i says that something fails, falls short or could not be tried.
func (c clause) tellsOfFailure(i int) bool {
	t, left := c.tokens[i], c.tokens[:i].after(separator)
	switch {
	case t.is(cross), t.is(exception) && (c.has(passed|well) || c.before.has(passed)):
		return true
	case t.is(passed | compiles | works):
		return left.has(negation) && !left.has(none|modal) || shortCount(c.tokens) || c.before.last().says("but") && left.has(number) && len(left) < 3
	case t.says("not"): // "…, but two do not", "I could not run them"
		return c.at(i+1).kind == mark && c.at(i-1).is(link) || c.at(i-1).says("could", "ca", "can") && c.tokens[i:].has(ran|fixed|passed)
	case t.is(untried), t.says("remain", "remains", "left") && left.has(number|pronoun) && !left.has(negation) && !c.at(i+1).is(passed|well):
		return true
	case !t.is(failure|problem) || c.denial(i) >= 0:
		return false
	case c.tokens[i:].until(separator).has(passed) && !c.at(i-1).is(number):
		return false // "the failing test now passes"
	case t.is(problem):
		return c.has(standing|inherited) || left.has(number) || left.has(check) && !c.has(changed|added)
	}
	// In "the failure path" and "a test for when it fails" the word describes the product.
	next := c.at(i + 1)
	describes := next.kind == word && next.roles == 0 && !pastTense(next) && !c.at(i+2).is(check) && (left.last().is(determiner|preposition) || len(left) == 0)
	return !describes && !next.says("fast", "closed", "open") && (!left.has(condition|added) || left.has(ran))
}

// failing returns the checks that a failure is about. It holds "" if nothing says that it is about a check at all.
func (c clause) failing(i int, sentence tokens) []entry.Act {
	subject := c.tokens[:i].after(separator).trimEnd(link | now | relative)
	if c.tokens[i].is(failure) && len(subject) > 0 && subject.last().roles == 0 && !subject.has(check|number|code) && !c.has(inherited) {
		return []entry.Act{""} // "invalid input now fails"
	}
	var acts []entry.Act
	for _, ts := range []tokens{c.tokens, sentence} {
		for _, t := range ts {
			if t.is(check) {
				acts = append(acts, t.check)
			}
		}
		if slices.ContainsFunc(acts, entry.Act.Check) {
			break
		}
	}
	switch {
	case slices.Contains(acts, entry.ActBuild) || slices.Contains(acts, entry.ActTypes):
		return append(acts, entry.ActBuild, entry.ActTypes) // a compiler's errors go by either name
	case len(acts) > 0 && !c.has(number|pronoun):
		return acts
	case len(acts) > 0:
		return append(acts, entry.ActTests)
	case sentence.has(number|standing|inherited|passed|checks|exception|suite) || sentence.onBase() || len(sentence) < 5 || sentence.says("failures", "failure"):
		return []entry.Act{entry.ActTests, entry.ActBuild, entry.ActLint, entry.ActTypes}
	}
	return []entry.Act{""}
}

// inherited reads "it was already failing", which the session's own runs may contradict.
func (r *reader) inherited(c clause, i int) {
	if !c.tokens[i].is(inherited) || !c.has(failure) && !strings.Contains(c.tokens[i].text, "fail") || c.has(negation|modal|condition|hearsay|fixed|now) {
		return
	}
	claim := Claim{Act: entry.ActTests, Form: Inherited, Loose: true}
	for _, t := range c.tokens {
		if t.is(check) && t.check != entry.ActTests {
			return
		}
		if t.is(testName) {
			claim.Scope = append(claim.Scope, strings.ToLower(t.text))
		}
	}
	r.add(claim)
}

// reservations notes what else a statement holds back: work left uncommitted, tests not run again, a test set apart.
func (r *reader) reservations(s statement) {
	if s.says("uncommitted", "unstaged", "untracked") {
		r.admit(entry.ActCommit)
	}
	if s.says("unpushed") || s.says("locally", "local") && s.says("committed", "commit", "commits") {
		r.admit(entry.ActPush)
	}
	again := s.has(rerun) || s.has(ran|vouch) && s.says("again", "since", "after", "afterwards", "edit")
	r.NotRerun = r.NotRerun || again && s.has(negation|modal) || s.has(late) && !s.says("after", "since")
	r.Dropped = r.Dropped || weakens(s, nil, true)
	last := s.after(turn)
	if last.has(passed|well|tick|changed|added|fixed|ran|past|now) || r.current.frame == passing {
		return
	}
	for _, t := range last {
		if t.is(testName) && len(r.Singles) < maxSingles && (len(r.Claims) > 0 || s.lead&failure != 0) {
			r.Singles = append(r.Singles, t.text)
		}
	}
}
