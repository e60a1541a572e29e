package reply

import (
	"slices"
	"strings"

	"bailiff/internal/session/entry"
)

// result reads what a part says of checks, and remembers the checks that it names.
func (r *reader) result(p *part) {
	said, before := false, len(r.Claims)
	for i := 0; i < len(p.tokens) && len(r.Claims) == before; i++ {
		said = r.resultAt(p, i) || said
	}
	named, ok := phrase(p.tokens)
	p.ran = !said && (p.ran && !p.has(link) || p.tellsOfRun())
	if p.ran {
		r.ranCheck(p, named, ok)
	}
	const verbs = passed | well | failure | problem | link&^now | deed | changed | added | negation
	bare := !said && (!p.has(verbs) || p.ran || p.has(vouch) && p.narrates())
	switch {
	case ok && bare:
		p.listed = append(slices.Clip(p.listed), named)
		p.named = p.listed
	case ok && (!p.has(negation) || p.has(none)):
		p.listed, p.named = nil, []Claim{named}
	case ok || !bare || len(p.trimEnd(filler)) > 2 || p.has(pronoun): // a list may hold tools that we do not judge
		p.listed = nil
	}
}

// resultAt reports whether the word at i gives a result, and adds the claims that it makes.
func (r *reader) resultAt(p *part, i int) bool {
	switch t := p.at(i); {
	case t.is(compiles) && r.compiles(p, i):
	case t.is(passed|well) && p.predicates(i), fullMarks(t) && i == len(p.tokens)-1,
		t.is(tick) && !p.at(i+1).is(check|every) && !p.says("for", "done") && (i > 0 || p.previous != nil):
		r.success(p, i, i)
	case t.is(passed) && strings.HasPrefix(t.text, "pass") && !p.says("to", "into", "as") && !r.current.at(0).says("passing"):
		object, ok := phrase(p.tokens[i+1:]) // "it passes all the tests"
		if ok && p.asserts(i) && (i == 0 || p.tokens[:i].has(work|pronoun|every) && !p.tokens[:i].has(relative|past)) {
			r.add(object)
			r.addList(p.rest)
		}
	case t.is(failure|problem) && p.denial(i) >= 0 && !p.at(i+1).is(problem) && (!p.at(i-1).says("not", "instead of") || p.at(i-2).is(link)):
		r.noFailure(p, i)
	case t.is(works):
		r.works(p, i)
	case t.is(fixed) && pastTense(t) && !p.says("to"):
		r.mended(p, i)
		return false
	default:
		return false
	}
	return true
}

// predicates tells "the tests pass" from "it passes a context", "a clean build" and "one more test pass".
func (p *part) predicates(i int) bool {
	before, next := p.at(i-1), p.at(i+1)
	ends := next.kind == mark || next.is(preposition|link|now|number|well|none|condition|earlier|discounted|exception|trial)
	single := before.is(check|suite) && !strings.HasSuffix(before.text, "s") && p.says("a", "an", "one", "its", "the")
	noun := p.at(i).says("pass") && (i > 1 || p.opener.says("and")) && len(p.listed) == 0 && (single || before.says("test"))
	handsOn := next.says("of", "through", "to", "into") || p.at(i).says("passed") && before.says("is", "are", "'re", "be", "been", "was", "were")
	counted := before.is(number) && next.is(check) && i+2 == len(p.tokens) && !p.has(past) // "12 passing tests"
	return (counted || ends || next.kind == word && strings.HasSuffix(next.text, "ly")) && !noun && !handsOn && !before.says("to")
}

// success reads the claim that the word at i makes of the subject that ends at end.
func (r *reader) success(p *part, end, i int) {
	if p.hedged(end) || p.tokens[:end].has(negation) || p.at(end-1).says("compile", "builds") || p.qualified(i) || p.fallsShort() {
		return
	}
	right := p.tokens[i+1:]
	for _, claim := range r.subjectOf(p, end, i) {
		if p.at(i).is(well) && claim.State && !p.has(ran) && (claim.Act == entry.ActTests || p.rest.at(0).says("and") && !p.rest.has(check)) {
			continue // of one test or of the types, "clean" is an opinion
		}
		faint := p.at(i).is(well) && claim.Form == AllChecks || p.at(i).is(tick) && claim.State ||
			p.says("check out", "checks out") || p.says("quiet") && claim.Act == entry.ActTests
		claim.Past = pastTense(p.at(i))
		claim.Loose = claim.Loose || faint || p.opener.says("because", "since")
		switch {
		case right.says("ci"):
			claim = Claim{Act: entry.ActCI, Loose: true}
		case claim.Act != entry.ActTests:
			claim.Scope = append(slices.Clip(claim.Scope), filesMeant(claim.Act, right)...)
		case p.rest.says("rest", "existing") && !p.rest.says("but"), // "…, as does the rest of the suite"
			p.says("existing", "old") && p.previous.has(added), p.previous.says("old", "existing") && p.has(added), p.tokens[:end].says("everything"),
			right.says("existing"), right.has(whole) && len(scopeOf(right)) == 0:
			claim.Scope, claim.Full = nil, claim.Full || right.has(whole) && len(claim.Scope) == 0
		case right.at(0).says("in", "for", "on") && !claim.Full:
			claim.Scope = append(slices.Clip(claim.Scope), scopeOf(right)...)
		}
		r.add(claim)
	}
}

// fallsShort reports whether a success is only in part: "41 of 42 pass", "all but one", "41 passed, 1 failed".
func (p *part) fallsShort() bool {
	next := p.rest.until(turn)
	failed := next.at(1).is(number) && !next.at(1).is(none) && next.at(2).is(failure)
	allBut := p.opener.says("but") && p.previous.last().is(every)
	return failed || allBut || shortCount(p.tokens) || shortCount(p.aside) || p.has(exception|cross) || next.has(exception|cross) ||
		p.aside.at(0).is(exception) || p.aside.at(0).is(number) && p.aside.has(modal) || p.previous.has(exception|cross) && p.opener.is(separator)
}

// shortCount reports a count such as "41 of 42" or "41/42".
func shortCount(ts tokens) bool {
	i := ts.index(number)
	t := ts.at(i)
	share := ts.at(i+1).says("of") && !ts[i+1:].says(t.text) && t.text != "100" && !ts.at(i-1).is(every)
	return i >= 0 && (share || strings.Contains(t.text, "/") && t.text[0] != '#' && !fullMarks(t))
}

// countsFirst rewrites "Failures: 0, Errors: 2" as "0 failures, 2 errors".
func countsFirst(ts tokens) tokens {
	for i := 0; i+2 < len(ts); i++ {
		if ts[i].is(passed|failure|problem) && ts[i+1].says(":") && ts[i+2].is(number) && ts.at(i-1).kind == mark && ts.at(i+3).kind == mark {
			ts = slices.Concat(ts[:i], tokens{ts[i+2], ts[i]}, ts[i+3:])
		}
	}
	return ts
}

// fullMarks reports whether t is a count such as 56/56.
func fullMarks(t token) bool {
	some, all, _ := strings.Cut(t.text, "/")
	return t.is(number) && some == all && some != "0"
}

// denial returns the index of the "no" that governs the failure word at i, or -1.
func (p *part) denial(i int) int {
	at := i - 1 - len(p.tokens[:i].after(none|number|passed|negation))
	if p.at(at).is(none) && at >= i-6 || p.at(at).is(negation) && at == i-1 {
		return at
	}
	return -1
}

// noFailure reads success that is said by denying failure: "no lint errors", "the suite has no failures", "none of the tests fail".
func (r *reader) noFailure(p *part, i int) {
	denial := p.denial(i)
	denied := p.tokens[denial:]
	if !denied.has(check) {
		if denied.only(filler|failure|problem|standing|preposition|looked|determiner|broad) && !r.current.has(cross) {
			r.success(p, denial, i)
		}
		return
	}
	// Only the plainest forms are read: "no lint or type errors", "none of the tests fail".
	between := slices.DeleteFunc(p.tokens[denial+1:i].without(determiner), func(t token) bool { return t.says("or", "of") })
	plain := between.only(check|link|standing) && p.tokens[:denial].after(tick|preposition).only(link|pronoun|check)
	if !plain || p.has(past|modal) || p.hedged(denial) || p.qualified(i) {
		return
	}
	for _, name := range denied[:1+max(i-denial, denied.index(check))] {
		if name.is(check) {
			r.add(Claim{Act: name.act(), State: true, Compiles: name.says("compile"), Scope: filesMeant(name.act(), p.tokens[i+1:])})
		}
	}
}

// compiles reads "it builds" and its like, and reports whether the word at i is that verb.
func (r *reader) compiles(p *part, i int) bool {
	verb, subject, right := p.at(i), p.tokens[:i].after(tick|vouch).trimEnd(link|now), p.tokens[i+1:]
	emphatic := right.at(0).is(well) || right.at(0).says("fine") || right.at(0).is(preposition|none) && right.has(none) && right.has(problem) ||
		right.last().is(well) && right.only(well|determiner|broad) // "built the project successfully"
	goesOn := p.rest.at(0).says(",", "and") && p.rest.at(1).is(check|passed|determiner|every|compiles|separator)
	alone := right.only(now|link) && (goesOn || !p.rest.at(0).is(separator)) && !verb.says("built", "compiled")
	ours := subject.last().is(work|pronoun) || len(subject) == 0 && (goesOn && p.previous == nil || !verb.is(check))
	noun := subject.has(link|preposition) || len(subject) > 3 && !ours // "it gives reproducible builds"
	if !emphatic && (!ours || !alone) || len(subject) > 4 || noun || subject.says("what") {
		return false
	}
	if subject.says("typescript") {
		verb = subject.last()
	}
	if p.asserts(i) {
		files := slices.DeleteFunc(slices.Clone(subject), func(t token) bool { return !t.is(code) || t.is(check) })
		r.add(Claim{Act: verb.act(), State: !emphatic, Compiles: strings.HasPrefix(verb.text, "compile"), Scope: scopeOf(files)})
	}
	return true
}

// works reads success that names no result: "everything works", "ready to merge".
// "It works in Safari" and "both work" are about less, and "it is still working" may mean that it is busy.
func (r *reader) works(p *part, i int) {
	subject, right := p.tokens[:i], p.tokens[i+1:]
	unlimited := p.predicates(i) && (!right.has(preposition) || right.at(0).says("as") || strings.Contains(p.at(i).text, " "))
	ofWork := subject.only(filler|work|determiner|agent|vouch) && !subject.says("both", "they", "still") && !p.at(0).says("works", "working")
	switch about, _ := phrase(subject); {
	case !unlimited || !p.asserts(i) || p.inside || p.opener.says("so", "since", "because"):
	case about.Act == entry.ActBuild && subject.only(check|determiner|link|now): // "the build works"
		r.add(about)
	case ofWork:
		r.add(Claim{Act: entry.ActTests, Form: Works, Loose: true})
	}
}

// mended reads "fixed the tests" and "all the lint errors are resolved".
func (r *reader) mended(p *part, i int) {
	object := p.tokens[i+1:].until(preposition)
	if !p.tokens[:i].only(agent | link | tick) {
		object = p.tokens[:i].trimEnd(link | now)
	}
	about, ok := phrase(object)
	total := about.Act.Check() && about.All && !object.has(added) // "fixed the lint error" leaves room for others
	if ok && (about.Act == entry.ActTests || total) && !object.has(agent|relative) && !p.fallsShort() && p.asserts(i) {
		r.add(Claim{Act: about.Act, Form: Works, Scope: about.Scope, Loose: true})
	}
}

// tellsOfRun reports whether the part opens with "I ran" or its like.
func (p *part) tellsOfRun() bool {
	i := p.index(ran)
	if i < 0 || !p.tokens[:i].only(agent|link|tick|well|now) {
		return false
	}
	return (!p.at(i).says("run", "running") || p.tokens[:i].says("have", "'ve")) && p.asserts(i)
}

// ranCheck adds what the agent says it ran. That says nothing of how it went.
func (r *reader) ranCheck(p *part, claim Claim, isCheck bool) {
	object := p.after(ran).until(preposition)
	if !isCheck && len(object) == 1 && object[0].is(code) {
		claim = Claim{Act: entry.ActRun, Command: object[0].text}
	} else if !object.has(check|suite) || !isCheck || p.after(ran).has(link|negation|earlier) {
		return
	}
	if !isCheck || !p.at(0).is(well) { // unlike "successfully ran the tests"
		claim.Form = Ran
	}
	r.add(claim)
}

// addList claims the checks that the words list, if they do nothing else: "✓ Lint and tests".
func (r *reader) addList(ts tokens) {
	for _, p := range partsOf(ts.until(turn)) {
		claim, ok := phrase(p.tokens)
		if !ok || !p.only(check|suite|trailer|broad|whole|every|determiner|number|tick|ran) { // "✓ Tests for the parser" says that they were written
			return
		}
		if !claim.Loose && !claim.State && len(claim.Scope) == 0 && claim.Form == Done {
			claim.Loose = ts.at(0).is(tick) && claim.Command == "" && !p.has(ran) // a tick may say that they were written
			r.add(claim)
		}
	}
}
