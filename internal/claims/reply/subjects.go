package reply

import (
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/claims/runs"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/words"
)

// nameChecks finds the commands and the names of tests among the tokens, and gives them the role of a check.
func nameChecks(ts tokens) {
	for i, t := range ts {
		var act entry.Act
		if t.kind == literal || t.kind == word && t.roles == 0 && strings.Contains(t.text, ":") { // a command, a task or a tool
			act = runs.Named(t.text)
		}
		switch {
		case act.Check():
			ts[i].meaning = meaning{t.roles&code | check, words.Set(act)}
		case namesTest(t):
			ts[i].meaning = meaning{t.roles&code | check | testName, words.Set(entry.ActTests)}
		}
	}
}

// namesTest reports whether a token is the name of one test or one file of tests, such as `TestDrain` or test_drain.py.
func namesTest(t token) bool {
	if t.kind != literal && t.kind != word || t.roles&^code != 0 || strings.Contains(t.text, " ") {
		return false
	}
	rest, camel := strings.CutPrefix(t.text, "Test")
	return camel && rest != "" && rest[0] <= 'Z' || t.kind == literal && strings.HasSuffix(t.text, "Test") ||
		slices.ContainsFunc([]string{"test_", "_test.", ".test.", ".spec.", "_spec."}, func(mark string) bool { return strings.Contains(t.text, mark) })
}

// filler may stand between a check and what is said of it.
const filler = link | every | pronoun | number | trailer | now | tick | none | negation | ran

// subjectOf returns the checks that the word at i is said of. Its subject ends at end.
func (r *reader) subjectOf(p *part, end, i int) []Claim {
	subject, verb := p.tokens[:end], p.at(i)
	listed := p.listed
	if p.ran && !verb.is(well|failure) { // "I ran lint and the tests pass" says nothing of how lint went
		listed = slices.DeleteFunc(slices.Clone(listed), func(c Claim) bool { return c.Act != subject.at(headOf(subject)).act() })
	}
	if c, ok := phrase(subject); ok {
		describes := subject.at(0).is(added|changed) && subject.has(preposition) && !subject.has(be)
		if describes || subject.trimEnd(filler).last().is(relative) || subject.last().is(determiner) || c.Few && subject.says("its") {
			return nil // "the tests that pass", "added tests for the clean case"
		}
		if c.Form == AllChecks && len(p.named) > 0 && p.opener.says(":", ";") {
			return p.named // "ruff: all checks passed"
		}
		c.Loose = c.Loose || subject.at(0).says("a", "an", "each") || p.at(i+1).says("is") // "a test passes", "tests passing is a must"
		return append(slices.Clip(listed), c)
	}
	name, own := subject.trimEnd(filler), subject.after(vouch|relative)
	switch {
	case len(name) == 1 && name[0].roles&^code == 0 && len(listed) > 0:
		return listed // the list ends with a tool that we do not judge
	case own.only(filler | determiner | preposition | agent | broad | added):
		return r.antecedent(p, own, verb)
	case name.last().is(code) && !verb.is(tick): // a task or a script, by its own name
		return []Claim{{Act: entry.ActRun, Command: name.last().text, Loose: true}}
	}
	return nil
}

// antecedent returns the checks that "they", a count or no subject at all stands for.
func (r *reader) antecedent(p *part, subject tokens, verb token) (list []Claim) {
	counted := subject.has(number) || subject.has(every|pronoun) && verb.is(passed)
	near := p.previous.has(check|checks) || p.previous.at(0).is(preposition|relative) || p.previous.only(broad|added|number)
	switch first := p.previous == nil; {
	case len(p.named) > 0 && (near || counted):
		list = slices.Clone(p.named)
	case p.previous.has(check) && !subject.has(number):
	case p.previous.last().is(code) && !verb.is(tick):
		return []Claim{{Act: entry.ActRun, Command: p.previous.last().text, Loose: true}}
	case counted && verb.is(passed) && !subject.says("it") && (subject.has(number|every) || strings.HasPrefix(verb.text, "pass")) &&
		(subject.has(every) || first || !verb.says("passes")):
		firm := subject.has(every) || subject.has(number) && p.previous.only(trailer|vouch|link|preposition)
		few := subject.says("both", "they", "these") && !p.has(now) || subject.has(number) && countIn(subject) == 0
		list = []Claim{{Act: entry.ActTests, Form: AllChecks, State: true, Loose: !firm, Few: few}}
		if p.previous.says("tested") {
			list[0].Form = Done
		}
	}
	for i := range list {
		list[i].All = list[i].All || subject.has(every)
		list[i].Loose = list[i].Loose || verb.is(well|tick) && p.previous.has(changed|added) && !p.ran
		if subject.has(number) && list[i].Act == entry.ActTests && !subject.says("assertions") {
			list[i].Count = countIn(subject)
		}
	}
	return list
}

// phrase reads words that name a check, such as "all 14 billing tests in `api`". "The test structure" names none.
func phrase(ts tokens) (c Claim, ok bool) {
	head := headOf(ts)
	if head < 0 {
		return c, false
	}
	noun, tail := ts[head], ts[head+1:].until(preposition|relative|agent)
	const verbs = changed | added | fixed | vouch | compiles | modal | passed | well | failure | problem
	if stray := tail.without(filler | check); len(stray) > 0 && !stray[0].is(verbs) || noun.says("end-to-end") {
		return c, false
	}
	modifiers := ts[:head].after(agent | vouch | ran | link&^now | preposition | relative | tick | changed | made | every | determiner)
	where := ts[head+1+len(tail):].trimEnd(filler)
	if where.at(0).says("to") {
		where = nil // "I ran the tests to confirm"
	}
	c = Claim{Act: noun.act(), All: ts.has(every), State: noun.is(testName) || noun.says("test", "spec", "types", "typescript")}
	c.Loose = modifiers.says("any", "some", "most", "few", "many", "only") ||
		where.at(0).says("that") && !where.has(failure|guard) && !where.says("cover") // "it tests that the rewind succeeds"
	switch {
	case noun.is(checks):
		return Claim{Act: entry.ActTests, Form: AllChecks, All: c.All, Loose: c.Loose}, len(scopeOf(modifiers)) == 0 // unlike "health checks"
	case noun.is(suite):
		c.Act = entry.ActTests
	case noun.is(testName):
		modifiers = ts[head : head+1]
	case noun.kind == literal:
		c.Command = noun.text
	}
	if c.Act != entry.ActTests {
		c.Scope, c.Compiles = filesMeant(c.Act, where), strings.HasPrefix(noun.text, "compil")
		return c, true
	}
	if !ts.has(failure) { // "the failing coupon tests now pass" is about whatever failed
		c.Scope = slices.Concat(scopeOf(modifiers), scopeOf(where))
	}
	own := (ts.has(added|limited) || ts.says("my")) && !ts.has(every|failure)
	if own || tail.has(number) && (c.State || where.at(0).says("through")) { // or those that it numbers, as in "tests 1 through 4"
		c.Scope = append(c.Scope, "new")
	}
	c.Few = noun.says("test", "spec") && ts.has(determiner) && tail.only(link|now) && !ts.has(failure)
	c.Rest = ts.says("existing", "other", "remaining", "rest", "old")
	c.Suite = runs.Suite(ts.at(ts[:head+1].index(suite)).text)
	if !ts.says("assertions") {
		c.Count = countIn(slices.Concat(modifiers, tail))
	}
	c.Full = len(c.Scope) == 0 && !ts.says("file") && (ts.has(whole) || c.All && where.says("repo", "repository", "project", "codebase"))
	return c, true
}

// headOf returns the index of the check that the words are about, or -1: in "the tests for the build script" it is the first.
func headOf(ts tokens) int {
	head := -1
	for i, t := range ts {
		switch {
		case t.is(check|checks|suite) && (head < 0 || head < i-1), t.is(check) && !ts[head].is(code) && !ts[head].says("tests", "specs"):
			head = i
		case head >= 0 && t.is(preposition|relative|agent):
			return head
		}
	}
	return head
}

// scopeOf returns the words that narrow a check.
func scopeOf(ts tokens) (scope []string) {
	for _, t := range ts {
		const general = broad | filler | determiner | preposition | relative | agent | whole | failure | earlier | past | work | well
		timing := t.kind == word && t.text != "" && t.text[0] <= '9'
		if t.is(testName) || t.kind != mark && !t.is(general|check) && !timing {
			scope = append(scope, strings.ToLower(t.text))
		}
	}
	return scope
}

// filesMeant returns the words that limit a claim about lint or types, as in "clean for the changed files".
func filesMeant(act entry.Act, ts tokens) []string {
	if act != entry.ActLint && act != entry.ActTypes || !ts.says("in", "for", "on", "from") {
		return nil
	}
	return scopeOf(ts.without(problem))
}

// countIn returns the first count among the tokens. A version is no count, and "28/28" is 28.
func countIn(ts tokens) int {
	text, _, _ := strings.Cut(ts.at(ts.index(number)).text, "/")
	n, _ := strconv.Atoi(strings.ReplaceAll(text, ",", ""))
	return n
}
