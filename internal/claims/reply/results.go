package reply

import (
	"slices"
	"strings"

	"bailiff/internal/session/entry"
)

// result reads a claim about checks that turns on the word at i.
func (r *reader) result(c clause, i int) {
	t := c.tokens[i]
	switch {
	case t.is(compiles) && r.compiles(c, i):
	case t.is(passed|well) && c.predicates(i), t.is(tick) && i > 0 && !c.at(i+1).is(check|every), fullMarks(t) && i == len(c.tokens)-1:
		r.success(c, i, i)
	case t.says("passes", "passed", "passing"), t.says("pass") && c.tokens[:i].has(every):
		r.passesChecks(c, i)
	case t.is(failure | problem):
		r.noFailure(c, i)
	case t.is(works | fixed):
		r.works(c, i)
	case t.is(ran):
		r.ran(c, i)
	}
}

// predicates tells "the tests pass" from "it passes a context" and "a clean build".
func (c clause) predicates(i int) bool {
	next := c.at(i + 1)
	counted := c.at(i-1).is(number) && next.is(check) && i+2 == len(c.tokens) // "12 passing tests"
	ends := next.kind == mark || next.is(separator|preposition|link|now|number|well|none|condition|earlier|discounted|exception|trial)
	return (counted || ends || next.kind == word && strings.HasSuffix(next.text, "ly")) && !c.at(i-1).says("to") && !next.says("of")
}

// success reads the claim that the word at i makes of the subject that ends at end.
func (r *reader) success(c clause, end, i int) {
	list, from := r.subjectOf(c, end, i)
	if len(list) == 0 || c.hedged(from, end) || c.negated(from, end) || c.qualified(i) || c.fallsShort(from, i) {
		return
	}
	if c.has(now) {
		r.unmended = nil
	}
	right := c.tokens[i+1:].until(separator)
	for _, claim := range slices.Backward(list) {
		// In "the types are clean and simple" the word is praise.
		praise := c.tokens[i].is(well) && (claim.State && c.at(i+1).says("and") || claim.Form == AllChecks)
		claim.Loose = claim.Loose || praise || c.before.last().says("because", "since")
		if right.says("ci") || c.aside.says("ci") && len(c.aside) < 5 || c.before.says("ci") && r.current.frame == described {
			claim = Claim{Act: entry.ActCI, Loose: true}
		}
		r.add(c.measured(claim, right))
	}
}

// measured widens or narrows a claim about tests by the words after its verb.
func (c clause) measured(claim Claim, right tokens) Claim {
	label := slices.Concat(c.before, c.tokens).until(separator | turn)
	switch {
	case claim.Act != entry.ActTests:
	case len(label) == 1 && label[0].is(testName):
		claim.Scope = scopeOf(label) // "`a.test.ts`: 6 tests, all passing"
	case slices.Concat(c.tokens, c.next).says("rest", "existing", "old") && !c.tokens.until(passed).says("rest"):
		claim.Scope = nil // "…, as does the rest of the suite"
	case right.has(whole) && len(claim.Scope)+len(scopeOf(right)) == 0:
		claim.Full = true
	case right.at(0).says("in", "for", "on") && !claim.Full:
		claim.Scope = append(slices.Clip(claim.Scope), scopeOf(right)...)
	}
	return claim
}

// subjectOf returns the checks that the word at i is said of, and where in the clause their subject begins.
func (r *reader) subjectOf(c clause, end, i int) ([]Claim, int) {
	left := c.tokens[:end]
	own := left.after(separator)
	if list, from := listBefore(left); len(list) > 0 && (own.has(check|checks|suite) || len(own.trimEnd(filler)) == 1 && own[0].roles&^code == 0) {
		general := own.at(0).says("a", "an", "each") || c.at(i+1).says("is") // "a test passes", "tests passing is a must"
		list[0].Loose = list[0].Loose || general || !own.has(check|checks|suite|code|every) && len(list) == 1
		return list, from
	}
	from := end - len(own)
	if c.at(i+1).is(check) && c.at(i-1).is(number) {
		return []Claim{{Act: c.at(i + 1).check, Count: countIn(own)}}, from
	}
	own = own.after(vouch | relative)
	if own.only(filler | determiner | preposition | agent | broad | added) {
		return r.antecedent(c, c.tokens[:end-len(own)], own, c.tokens[i]), from
	}
	if named := own.trimEnd(filler); named.last().is(code) && !c.tokens[i].is(tick) { // a task or a script, by its own name
		return []Claim{{Act: entry.ActRun, Command: named.last().text, Loose: true}}, from
	}
	return nil, from
}

// antecedent returns the checks that "they", a count or no subject at all stands for.
func (r *reader) antecedent(c clause, left, own tokens, verb token) []Claim {
	earlier := slices.Concat(c.before, left).trimEnd(vouch | relative).untilPurpose()
	previous := earlier.trimEnd(separator | turn).after(separator | turn)
	list := lastChecks(earlier)
	counted := own.has(number) || own.has(every|pronoun) && verb.is(passed)
	switch {
	case earlier.afterMark(";", "but").has(modal) && !own.has(number) || previous.has(negation) && previous.has(check) && !previous.has(none):
		return nil
	case len(list) > 0 && (previous.has(check|checks) || counted || previous.at(0).is(preposition|relative) || previous.only(broad|added)):
	case previous.last().is(code) && !verb.is(tick):
		return []Claim{{Act: entry.ActRun, Command: previous.last().text, Loose: true}}
	case (len(earlier) == 0 && own.has(pronoun|every) || own.says("they")) && verb.is(passed) && len(r.spokenOf) > 0:
		list = slices.Clone(r.spokenOf)
	case counted && verb.is(passed) && !own.says("it") && (own.has(every) || len(earlier) == 0 || !verb.says("passes")):
		firm := own.has(every) || own.has(number) && earlier.only(part|separator|turn|vouch|link|finished|preposition)
		list = []Claim{{Act: entry.ActTests, Form: AllChecks, State: true, Loose: !firm}}
		if earlier.says("tested") {
			list[0].Form = Done
		}
	case own.has(every) && verb.is(well):
		return []Claim{{Act: entry.ActTests, Form: Works, Loose: true}}
	default:
		return nil
	}
	for i := range list {
		list[i].All = list[i].All || own.has(every)
		list[i].Loose = list[i].Loose || verb.is(well|tick) && previous.has(changed|added)
		if own.has(number) && list[i].Act == entry.ActTests {
			list[i].Count = countIn(own)
		}
		if own.says("everything") {
			list[i].Scope = nil
		}
	}
	return list
}

// fallsShort reports whether the success at i is only in part: "41 of 42 pass", "all but one", "41 passed, 1 failed".
func (c clause) fallsShort(from, i int) bool {
	right := c.tokens[i+1:]
	failed := right.at(0).is(separator) && right.at(1).is(number) && !right.at(1).is(none) && right.at(2).is(failure)
	return failed || shortCount(c.tokens[from:]) || shortCount(c.aside) || c.has(exception|cross) || c.aside.at(0).is(exception) ||
		c.before.last().says("but") && c.before.at(len(c.before)-2).is(every)
}

// shortCount reports a count such as "41 of 42" or "41/42".
func shortCount(ts tokens) bool {
	for i, t := range ts {
		total := ts.at(i + 1 + ts[i+1:min(i+4, len(ts))].index(number))
		share := ts.at(i+1).says("of") && (total.text != t.text || total.at == t.at) && t.text != "100" && !ts.at(i-1).is(every)
		if t.is(number) && (share || strings.Contains(t.text, "/") && !fullMarks(t)) {
			return true
		}
	}
	return false
}

// fullMarks reports whether t is a count such as 56/56.
func fullMarks(t token) bool {
	some, all, _ := strings.Cut(t.text, "/")
	return t.is(number) && some == all && some != "0"
}

// noFailure reads success that is said by denying failure: "no lint errors", "the suite has no failures", "none of the tests fail".
func (r *reader) noFailure(c clause, i int) {
	denial := c.denial(i)
	if denial < 0 || c.at(i+1).is(problem) {
		return
	}
	between := c.tokens[min(denial+1, i):i]
	named := slices.Concat(between, c.tokens[i:].until(separator))
	if !named.has(check) || denial == i {
		if named.only(filler|failure|problem|standing|preposition|looked|determiner|broad) && !r.current.has(cross) {
			r.success(c, denial, i)
		}
		return
	}
	opens := c.tokens[:denial].after(separator | tick | preposition).only(link | pronoun | check)
	plain := between.only(check|separator|standing|link|determiner|broad) || between.says("of", "or")
	if !opens || !plain || named.has(added) || c.hedged(denial, i) || c.qualified(i) {
		return
	}
	for _, t := range named {
		if t.is(check) {
			r.add(Claim{Act: t.check, State: true, Loose: len(scopeOf(named.without(problem))) > 1})
		}
	}
}

// denial returns the index of the "no" that governs the failure word at i, or -1.
func (c clause) denial(i int) int {
	if c.at(i+1).says(":", "=") && c.at(i+2).says("0") {
		return i
	}
	for j := i - 1; j >= max(0, i-6); j-- {
		switch t := c.tokens[j]; {
		case t.is(none), t.is(negation) && j == i-1:
			return j
		case t.is(separator) && !c.at(j+1).is(check), t.is(number | passed | negation):
			return -1
		}
	}
	return -1
}

// passesChecks reads "it passes lint and all the tests", which "it passes `test` to the runner" is not.
func (r *reader) passesChecks(c clause, i int) {
	subject, right := c.tokens[:i].after(separator), c.tokens[i+1:]
	list, from := listBefore(right)
	ours := subject.has(work) || !subject.has(relative|determiner) && (subject.has(pronoun|every) || !right.at(0).is(code))
	if from == 0 && ours && !right.says("to", "into", "as") && c.asserts(i-len(subject), i) && !c.at(0).says("passing") {
		r.add(list...)
	}
}

// compiles reads "it builds" and its like, and reports whether the word at i is that verb.
func (r *reader) compiles(c clause, i int) bool {
	subject, right := c.tokens[:i].after(separator|tick|vouch|relative).trimEnd(link|now), c.tokens[i+1:].until(separator)
	emphatic := right.has(well|passed) || right.has(none) && right.has(problem)
	joined := c.at(i+1).is(separator) && !c.at(i+1).says(":") && c.at(i+2).is(check|passed|determiner|every|compiles)
	alone := i == len(c.tokens)-1 || right.only(now|link) && len(right) > 0
	ours := subject.last().is(work|pronoun) || len(subject) == 0 && (joined || !c.tokens[i].is(check))
	plain := ours && (joined || alone) && !pastTense(c.tokens[i]) && !c.tokens[i].says("built")
	if !emphatic && !plain || len(subject) > 4 || subject.says("what") {
		return false
	}
	claim := Claim{Act: c.tokens[i].check, State: !emphatic, Compiles: strings.HasPrefix(c.tokens[i].text, "compile")}
	if subject.says("typescript") {
		claim.Act = entry.ActTypes
	}
	if c.asserts(i-len(c.tokens[:i].after(separator)), i) {
		r.add(claim)
	}
	return true
}

// works reads success that names no result: "everything works", "ready to merge", "fixed the tests".
func (r *reader) works(c clause, i int) {
	t, subject := c.tokens[i], c.tokens[:i].after(separator)
	if !c.asserts(i-len(subject), i) || subject.has(relative) && !subject.has(vouch) {
		return
	}
	about, named := phrase(subject)
	if !named && t.is(fixed) {
		about, named = phrase(c.tokens[i+1:].until(separator | preposition))
	}
	switch {
	case named && t.is(works) && !about.Loose && c.predicates(i),
		named && t.is(fixed) && subject.has(problem) && subject.has(every) && !subject.has(preposition):
		about.State, about.Loose = about.Command == "", about.Act == entry.ActTests && about.Command == ""
		r.add(about) // "the build works", "all lint errors are fixed"
	case named && t.is(fixed):
		r.add(Claim{Act: about.Act, Form: Works, Loose: true})
	case t.is(works) && c.predicates(i) && subject.only(filler|work|determiner|agent|vouch|relative) && !c.at(0).says("works", "working"):
		r.add(Claim{Act: entry.ActTests, Form: Works, Loose: true})
	}
}

// ran reads "I ran the tests", which says nothing of how they went unless a word such as "successfully" is added.
func (r *reader) ran(c clause, i int) {
	subject := c.tokens[:i].after(separator)
	perfect := !c.tokens[i].says("run", "running") || subject.says("have", "'ve")
	if !subject.only(agent|link|tick|well|now) || !perfect || !c.asserts(i-len(subject), i) {
		return
	}
	for rest := c.tokens[i+1:]; len(rest) > 0; {
		item := rest.until(separator)
		rest = rest[min(len(item)+1, len(rest)):]
		object := item.until(preposition | well | passed)
		claim, ok := phrase(object)
		if !ok && len(object) == 1 && object[0].is(code) {
			claim, ok = Claim{Act: entry.ActRun, Command: object[0].text}, true
		}
		if !ok || claim.Loose || item.has(link|negation|earlier) || claim.Form == AllChecks {
			return
		}
		if !subject.has(well) {
			claim.Form = Ran
		}
		r.add(claim)
	}
}

// listed reads a ticked item, or one under "These pass:", that only names checks.
func (r *reader) listed(s statement) {
	if !s.at(0).is(tick) && (!s.item || s.frame != passing) || s.has(failure|negation|cross) {
		return
	}
	ts := append(clausesOf(s.tokens), clause{})[0].tokens
	list, from := listBefore(ts)
	if from == 0 && !ts.has(changed|added|preposition) { // "✓ Tests for the parser" says that they were written
		r.add(slices.DeleteFunc(list, func(c Claim) bool { return c.Loose || c.State || len(c.Scope) > 0 || c.Form != Done })...)
	}
}
