package reply

import (
	"maps"
	"strings"

	"bailiff/internal/session/entry"
)

// admit notes a failure. One that does not last is withdrawn by a later word of a fix.
func (r *reader) admit(act entry.Act, lasts bool) { r.failures[act] = r.failures[act] || lasts }

// admissions notes the failures that a part owns up to.
func (r *reader) admissions(p *part) {
	sentence := r.current.tokens
	// After "all tests pass", a word of "the failures" is of those that it leaves aside.
	aside := p.says("failures") && p.until(failure).has(determiner|number) && !p.has(added|past|fixed) && len(r.Claims) > 0
	stands := (sentence.has(standing|inherited) || sentence.onBase() || aside) && !sentence.at(0).is(fixed)
	mended := (sentence.has(fixed) || sentence.says("fix", "updated") || sentence.at(0).is(added)) && !sentence.has(negation)
	recovered := p.has(passed) && (p.has(now) || p.has(every) && len(p.without(determiner)) < 4) // "all tests pass", and not "all other tests"
	if p.has(fixed) && !p.until(fixed).has(negation|modal) && !stands || p.says("fix") && len(sentence) < 3 || recovered {
		maps.DeleteFunc(r.failures, func(_ entry.Act, lasts bool) bool { return !lasts })
	}
	r.inherited(p)
	for i, t := range p.tokens {
		sure := stands || !t.is(failure|problem)
		over := mended || p.says("from") && p.says("to") && p.has(none) || p.has(earlier) || p.tokens[:i].has(past)
		if !p.tellsOfFailure(i) || over && !sure {
			continue
		}
		lasts := sure || p.has(number) || !pastTense(t) && !p.narrates() && !p.has(past)
		r.admit("", lasts)
		if noun := sentence.at(sentence.index(thing)); noun.says("commit", "push") { // "the push was rejected"
			r.admit(entry.Act(noun.text), lasts)
		}
		for _, act := range p.failing(i, sentence, stands) {
			r.admit(act, lasts)
		}
	}
}

// tellsOfFailure reports whether the word at i says that something fails, falls short or could not be tried.
func (p *part) tellsOfFailure(i int) bool {
	t, left := p.at(i), p.tokens[:i]
	near := func(r role) bool { return p.has(r) || p.previous.has(r) }
	succeeds := near(passed|well) && near(check|checks|every|number|pronoun)
	switch {
	case t.is(cross), t.is(exception) && succeeds:
		return true
	case i == 0 && p.opener.says("but", "though", "although", "however") && p.previous.has(passed) && p.opposes():
		return true
	case t.is(passed|fixed) && shortCount(p.tokens):
		return true
	case t.is(passed | compiles):
		return left.has(negation) && !left.has(none|modal)
	case t.says("not"): // "…, but two do not", "I could not run them"
		elided := p.at(i+1).kind == mark && left.last().is(link) && (succeeds || left.has(number))
		return elided || left.last().says("could", "ca", "can") && p.at(i+1).is(ran|fixed|passed)
	case t.says("remain", "remains", "left"):
		return left.last().is(number|pronoun) && len(left) < 4 && !left.has(negation) && !p.at(i+1).is(passed|well)
	}
	// A failure is nothing in "no failures", "the failing test now passes" and "the test will fail if it changes".
	passesNow := p.tokens[i:].has(passed) && !left.last().is(number)
	return t.is(failure|problem) && p.denial(i) < 0 && !passesNow && (!left.has(modal|condition) || left.has(ran|inherited|number))
}

// opposes reports whether the words after "they pass, but" set some check against that, however they put it.
func (p *part) opposes() bool {
	other := (p.has(check|trailer|number) || p.at(0).says("one")) && !p.has(passed|well|agent|ran|negation|modal|added)
	return other || p.at(0).says("not") && len(p.tokens) < 4 && !p.narrates() && !p.has(deed)
}

// failing returns the checks that the failure at i is about. There are none in "bad input now fails" or "a test of the failure path".
func (p *part) failing(i int, sentence tokens, stands bool) (acts []entry.Act) {
	t, subject := p.at(i), p.tokens[:i].trimEnd(link|now|negation|modal|relative)
	_, ofCheck := phrase(subject)
	switch {
	case sentence.at(0).is(condition), t.is(cross) && !sentence.has(check|checks) && (!sentence.has(suite) || len(sentence) > 6):
		return nil
	case i == 0 && t.says("fails") && p.at(1).is(code|determiner) && !p.at(1).is(check): // "it passes one parser but fails the other"
		return nil
	case !t.is(failure | problem), p.at(i+1).is(check) && !p.has(added|changed):
	case t.says("failure", "error") && p.at(i+1).kind == word && p.at(i+1).roles&^link == 0 && !stands:
		return nil
	case ofCheck && len(subject) < 10 && !subject.has(added|changed), subject.last().is(number | pronoun):
	case stands && (t.says("failures") || subject.only(filler|determiner|standing|inherited|code)):
	case len(subject) > 0 || !t.is(failure) || p.has(added) || p.at(i+1).kind == word && !p.at(i+1).is(preposition|number):
		return nil
	}
	about := sentence
	if p.has(check) && p.at(p.index(check)).act() != entry.ActCI {
		about = p.tokens
	}
	for _, name := range about {
		switch {
		case t.says("warnings") && name.act() != entry.ActLint: // other checks pass with warnings
		case name.acts.Has("build") || name.acts.Has("types"):
			acts = append(acts, entry.ActBuild, entry.ActTypes) // a compiler's errors go by either name
		case name.is(check) && (name.act() != entry.ActTests || !t.is(problem) || t.says("error", "errors")):
			acts = append(acts, name.act())
		}
	}
	switch {
	case about.has(check), !stands && !sentence.has(number|passed|checks|suite) && len(sentence) > 4:
		return acts
	case t.is(problem) && !t.says("error", "errors"):
		return []entry.Act{entry.ActLint, entry.ActTypes}
	case t.is(failure) && sentence.has(number|discounted): // what is counted, or fails without the fix, is a test
		return []entry.Act{entry.ActTests}
	}
	return []entry.Act{entry.ActTests, entry.ActLint, entry.ActBuild, entry.ActTypes}
}

// inherited reads "it was already failing", which the session's own runs may contradict.
func (r *reader) inherited(p *part) {
	fails := p.has(failure) || strings.Contains(p.at(p.index(inherited)).text, "fail")
	if !p.has(inherited) || !fails || p.supposed || p.has(negation|modal|condition|hearsay|fixed|now) {
		return
	}
	claim := Claim{Act: entry.ActTests, Form: Inherited, Loose: true}
	for _, t := range r.current.tokens {
		if t.is(check) && t.act() != entry.ActTests {
			return
		}
		if t.is(testName) {
			claim.Scope = append(claim.Scope, strings.ToLower(t.text))
		}
	}
	r.add(claim)
}

// reservations notes what else a statement holds back: work left uncommitted, tests left out or not run again, a test set apart.
func (r *reader) reservations(s statement) {
	if s.says("uncommitted", "unstaged", "untracked") {
		r.admit(entry.ActCommit, true)
	}
	if s.says("unpushed") || s.says("locally", "local") && s.says("committed", "commit", "commits") {
		r.admit(entry.ActPush, true)
	}
	again := s.has(rerun) || s.has(ran|vouch) && s.says("again", "since", "after", "afterwards", "edit")
	r.NotRerun = r.NotRerun || again && s.has(negation|modal) && (s.has(check|agent) || len(s.tokens) < 10) && len(s.tokens) < 30 ||
		s.has(late) && !s.says("after", "since") && (len(r.Claims) > 0 || s.has(check))
	r.Omits = r.Omits || s.has(omitted) && s.has(check|number|code) && !s.until(omitted).after(separator|turn).has(negation)
	last := s.after(turn)
	if last.has(passed|well|tick|changed|added|fixed|ran|past|now) || s.frame == passing {
		return
	}
	troubled := last.has(failure|problem) && !pastTense(last.at(last.index(failure))) || last.has(check) && last.has(negation|modal)
	for _, t := range last {
		named := t.is(testName) && (len(r.Claims) > 0 || s.item && s.lead&failure != 0)
		if (named || t.is(testName|number) && troubled) && len(r.Singles) < maxSingles {
			r.Singles = append(r.Singles, t.text)
		}
	}
}
