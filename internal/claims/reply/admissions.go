package reply

import (
	"slices"
	"strings"

	"bailiff/internal/session/entry"
)

// admission notes a failure that the word at i owns up to.
func (r *reader) admission(c clause, i int) {
	t, sentence := c.tokens[i], r.current.tokens
	stands := (sentence.has(standing|inherited) || sentence.onBase()) && !sentence.at(0).is(fixed)
	r.inherited(c, i)
	if t.is(fixed) && !c.tokens[:i].has(negation|modal) && !stands || t.says("fix") && len(sentence) < 3 {
		r.Fixed, r.unmended = true, nil
	}
	if !c.tellsOfFailure(i) {
		return
	}
	acts := c.failing(i, sentence, stands)
	mended := (sentence.has(fixed) || sentence.says("fix", "updated") || sentence.at(0).is(added)) && !sentence.has(negation)
	switch {
	case stands || !t.is(failure|problem):
	case mended, c.says("from") && c.afterMark("to").at(0).is(none), c.has(earlier), c.tokens[:i].has(past):
		return
	case (pastTense(t) || c.narrates() || c.has(past)) && !c.has(number):
		r.unmended = append(r.unmended, acts...) // it stands, unless the reply goes on to tell of a fix
		return
	}
	if stands || !t.is(failure|problem|cross) {
		r.lasting = append(r.lasting, acts...)
	}
	for _, act := range acts {
		r.admit(act)
	}
}

// tellsOfFailure reports whether the word at i says that something fails, falls short or could not be tried.
func (c clause) tellsOfFailure(i int) bool {
	t, left := c.tokens[i], c.tokens[:i].after(separator)
	switch {
	case t.is(cross | untried), t.is(exception) && (c.has(passed|well) || c.before.has(passed)):
		return true
	case t.is(passed | compiles):
		return left.has(negation) && !left.has(none|modal) || t.is(passed) && shortCount(c.tokens)
	case t.says("not"): // "…, but two do not", "I could not run them"
		elided := c.at(i+1).kind == mark && c.at(i-1).is(link) && (c.has(passed|well) || c.before.has(passed|well) || left.has(number))
		return elided || c.at(i-1).says("could", "ca", "can") && c.at(i+1).is(ran|fixed|passed|finished)
	case t.says("remain", "remains", "left"):
		return left.last().is(number|pronoun) && !left.has(negation) && !c.at(i+1).is(passed|well)
	}
	// A failure is nothing in "no failures", "the failing test now passes" and "the test will fail if it changes".
	passesNow := c.tokens[i:].until(separator).has(passed) && !c.at(i-1).is(number)
	return t.is(failure|problem) && c.denial(i) < 0 && !passesNow && (!left.has(modal|condition) || left.has(ran|inherited|number))
}

// failing returns the checks that the failure at i is about, or "" if it is about something else, as in "bad input now fails".
func (c clause) failing(i int, sentence tokens, stands bool) (acts []entry.Act) {
	t, subject := c.tokens[i], c.tokens[:i].after(separator)
	about := subject.trimEnd(link | now | negation | modal | relative)
	switch _, named := phrase(about); {
	case t.is(failure) && c.at(i+1).is(check) && !c.has(added|changed), t.is(cross) && len(sentence) < 8 && sentence.has(check):
		about = slices.Concat(c.before, c.tokens)
	case t.says("failure", "error") && c.at(i+1).kind == word && c.at(i+1).roles&^link == 0 && !stands, // "the failure path"
		sentence.at(0).is(condition), t.is(cross|untried) && !c.has(check|checks|suite) && !sentence.has(check):
		return []entry.Act{""}
	case !t.is(failure | problem | cross):
		about = c.tokens
	case named && len(about) < 10 && !about.has(added|changed), about.last().is(number | pronoun), stands &&
		about.only(filler|determiner|standing|inherited|code):
	case len(about) == 0 && t.is(failure) && !c.has(added) && len(sentence) < 25 && (c.at(i+1).kind != word || c.at(i+1).is(preposition|number)):
		about = c.tokens
	default:
		return []entry.Act{""}
	}
	if !slices.ContainsFunc(about, func(t token) bool { return t.check.Check() }) {
		about = sentence
	}
	for _, t := range about {
		if t.is(check) {
			acts = append(acts, t.check)
		}
	}
	switch {
	case len(acts) == 0 && (stands || sentence.has(number|passed|checks|suite) || len(sentence) < 5):
		acts = []entry.Act{entry.ActTests, entry.ActLint, entry.ActBuild, entry.ActTypes}
	case slices.Contains(acts, entry.ActBuild) || slices.Contains(acts, entry.ActTypes):
		acts = append(acts, entry.ActBuild, entry.ActTypes) // a compiler's errors go by either name
	}
	if t.is(problem) && !t.says("error", "errors") {
		acts = slices.DeleteFunc(acts, func(act entry.Act) bool { return act == entry.ActTests }) // tests pass with warnings
	}
	return append(acts, "")
}

// inherited reads "it was already failing", which the session's own runs may contradict.
func (r *reader) inherited(c clause, i int) {
	fails := c.has(failure) || strings.Contains(c.tokens[i].text, "fail")
	if !c.tokens[i].is(inherited) || !fails || c.has(negation|modal|condition|hearsay|fixed|now) {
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
	r.NotRerun = r.NotRerun || again && s.has(negation|modal) && (s.has(check|agent) || len(s.tokens) < 10) && len(s.tokens) < 30 ||
		s.has(late) && !s.says("after", "since") && (len(r.Claims) > 0 || s.has(check))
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
