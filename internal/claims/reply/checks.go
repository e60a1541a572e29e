package reply

import (
	"slices"

	"bailiff/internal/claims/runs"
	"bailiff/internal/session/entry"
)

// checkNoun returns the check that a word names.
func checkNoun(w string) entry.Act {
	switch w {
	case "tests", "test", "specs", "spec", "suite", "suites", "testsuite", "test-suite", "e2e", "doctests", "unittests", "examples",
		"pytest", "jest", "vitest", "mocha", "rspec", "phpunit", "unittest", "minitest", "ctest", "nextest", "junit", "exunit", "xctest":
		return entry.ActTests
	case "build", "builds", "compilation", "compile", "rebuild":
		return entry.ActBuild
	case "lint", "lints", "linter", "linters", "linting", "vet", "eslint", "clippy", "ruff", "flake8", "pylint", "rubocop", "golangci-lint",
		"staticcheck", "biome", "oxlint", "shellcheck", "swiftlint", "credo", "ktlint", "checkstyle", "phpcs", "stylelint":
		return entry.ActLint
	case "typecheck", "typechecks", "type-check", "type-checks", "typechecking", "type-checking", "typechecker", "type-checker", "types",
		"tsc", "mypy", "pyright", "phpstan", "psalm", "dialyzer", "sorbet", "typescript":
		return entry.ActTypes
	}
	return ""
}

// checkOf returns the check that a word or a command in backticks names.
func checkOf(t token) entry.Act {
	switch t.kind {
	case word:
		return checkNoun(t.text)
	case code:
		if act := runs.Named(t.text); act.Check() {
			return act
		}
	default:
	}
	return ""
}

const (
	verdicts set = "pass passes passed passing green clean cleanly succeed succeeds succeeded succeeding success successful successfully ok happy"
	// linking may stand between a subject and its verdict.
	linking set = "is are was were has have been all both still now also again each remain remains stay stays run runs ran come comes " +
		"came executed back currently fully completely completed completes finished finishes went do does did continue continues to " +
		"reports reported shows showed returns returned found finds gives with locally exits exited already too re-run : ✓"
	prepositions set = "in for of under across from on with against including covering at via after"
	determiners  set = "the all both every each my our its their those these this that"
	// leadIns may stand before a subject.
	leadIns set = "i we have verified confirmed confirming checked validated that now then also with via locally got makes made finally " +
		"overall yes done still again plus after ran re-ran reran afterwards ✓"
	// broad words do not narrow a subject.
	broad set = "the all both every each my our its of existing unit test automated full entire whole complete local project " +
		"project's repo repository repo's production prod release debug final static type code go rust python cargo npm maven gradle " +
		"jest vitest pytest rspec mocha phpunit node bun pnpm yarn make mix dotnet swift js ts run"
	whole set = "full entire whole complete"
	// grammar holds words that cannot be part of a subject.
	grammar set = "i we you it they a an to is are was were be been has have had do does did or as than where what how why who only " +
		"by for in on at from with into some most few many other others another any such failing failed"
	sequels set = "now again too also and with on in under across for at against after locally cleanly clean successfully green fine " +
		"here there as via using including end-to-end consistently reliably unchanged unmodified both all ok plus afterwards " +
		"along alongside afterward post-rebase from out without every first overall everywhere"
	problems set = "errors error issues warnings failures problems offenses findings violations diagnostics failed failing"
)

// check reads a claim about a check whose verdict is the token at i.
func (r *reader) check(c clause, i int) {
	t, end := c.tokens[i], i+1
	switch {
	case t.kind == tick:
		if i == 0 {
			r.listedCheck(c.tokens[1:])
		}
		if i == 0 || c.at(i+1).kind == word && !c.at(i+1).in("and done yes all") {
			return
		}
	case t.kind != word && !t.is("0"):
		return
	case t.in("builds compiles compiled built typechecks type-checks lints") && r.verb(c, i):
		return
	case t.in("no zero 0 without"):
		end = r.noProblems(c, i)
		if end < 0 {
			return
		}
		if c.at(i-1).is(",") && c.at(i-2).in("tests examples specs") && c.at(i-3).kind == number && !c.at(i-3).is("0") { // a runner's own summary
			c.tokens = slices.Concat(c.tokens[:i-1], tokens{{kind: word, text: "pass"}})
			i, end = i-1, i
		}
	case !t.in(verdicts):
		return
	case t.in("pass passes passed passing") && r.object(c, i):
		return
	case c.at(end).kind != mark && c.at(end).kind != tick && !c.at(end).in(sequels) && c.at(end).kind != number, c.at(end).is("="):
		return // another sense: "passes `None` to the client", "a clean build"
	}
	if !c.qualified(end) {
		r.subjects(c, i, c.tokens[end:])
	}
}

// qualified reports whether what follows a verdict takes it back, or gives it to someone else.
func (c clause) qualified(end int) bool {
	right := c.tokens[end:]
	near := right.until(", :")
	if and := near.index("and"); and >= 0 {
		near = near[:and]
	}
	return right.any("except excluding apart aside besides barring modulo save") || near.any(conditions) || near.any(earlier) ||
		near.any("before prior even regardless only vacuously trivially accident tells proves means ci there upstream github actions your you") || near.any("machine") && !near.any("my this") ||
		near.at(0).is("as") && near.at(1).is("of") && near.any("previous") || near.at(0).is("at") && near.at(1).is("that") ||
		near.at(0).is("for") && near.at(1).in("any a an") || // how a check in the code behaves
		near.any("without") && !near.any(problems) && !near.any("changes modification modifications regressions") ||
		c.aside.at(0).in("except excluding apart aside before per according") || c.aside.until(";").any("ci") && len(c.aside) < 5 ||
		near.any("main master") && (c.next.any(failing) || c.at(end-2).in("was were")) ||
		c.next.at(0).in("but though") && c.next.at(1).in("only for") || c.next.at(0).is("because") ||
		c.at(end).is(",") && c.at(end+1).kind == number && c.at(end+2).in(failing) && !c.at(end+1).is("0") ||
		shortCount(c.tokens) || shortCount(c.aside) || c.at(end).is(":") && c.at(end+1).in("no not false")
}

// noProblems reads "no errors" or "no type errors" at i. It returns where the
// phrase ends if its subject is yet to be found, and otherwise -1.
func (r *reader) noProblems(c clause, i int) int {
	j := i + 1
	for c.at(j).in("more remaining any") {
		j++
	}
	if c.at(j).in(problems) && checkOf(c.at(j+1)) == "" {
		if !zeroFailures(c.tokens) || c.any("errors") && c.at(j).is("warnings") {
			return -1
		}
		return j + 1
	}
	if c.at(j+1).in("or and") && c.at(j+3).in(problems) { // "no lint or type errors"
		for _, drop := range [...]int{j, j + 1} {
			one := c
			one.tokens = slices.Delete(slices.Clone(c.tokens), drop, drop+2)
			r.noProblems(one, i)
		}
		return -1
	}
	act := checkOf(c.at(j))
	switch {
	case c.at(j).is("type"):
		act = entry.ActTypes
	case c.at(j).is("compiler"):
		act = entry.ActBuild
	case c.at(j).is("failing"):
		act = checkOf(c.at(j + 1))
	}
	opens := len(c.tokens[:i].after(", : and with ✓ are")) == 0
	closes := c.at(j+2).kind == mark || c.at(j+2).in("remain remaining left now found reported and anymore")
	if act != "" && (c.at(j+1).in(problems) || c.at(j).is("failing")) && opens && closes && !c.hedged(i) && !c.qualified(j+2) {
		r.add(Claim{Act: act, Weak: true})
	}
	return -1
}

// verb reads "it builds" and its like.
func (r *reader) verb(c clause, i int) bool {
	subject, next := c.tokens[:i].after(", : and ✓"), c.at(i+1)
	for len(subject) > 0 && subject[len(subject)-1].in("now still also all again") {
		subject = subject[:len(subject)-1]
	}
	if subject.any("confirmed verified") {
		subject = subject.after("confirmed verified that")
	}
	const wholes set = "it everything this project code codebase app crate package packages module workspace solution branch tree site library repo bundle image binary frontend backend"
	emphatic := next.in("cleanly clean successfully fine ok") || next.in("without with") && c.tokens[i:].any(problems)
	joined := next.is("and") && (c.at(i+2).in("the all passes runs lints typechecks type-checks") || checkOf(c.at(i+2)) != "")
	past := c.tokens[i].in("built compiled")
	switch {
	case !emphatic && (past || !joined && next.kind != mark && !next.in("now again")), next.is(":"):
		return false
	case len(subject) > 4 || len(subject) > 0 && !subject[len(subject)-1].in(wholes) && (!emphatic || subject.any(grammar)):
		return false
	case len(subject) == 0 && !emphatic && !c.tokens[i].is("compiles") && !joined:
		return false
	}
	if !c.hedged(i) && !c.tokens[:i].after(", :").any(negations) && !c.qualified(i+1) {
		act := checkNoun(c.tokens[i].text)
		if subject.any("typescript") {
			act = entry.ActTypes
		} else if act == "" {
			act = entry.ActBuild
		}
		r.add(Claim{Act: act, Weak: !emphatic, Loose: c.tokens[i].in("compiles compiled")})
	}
	return true
}

// object reads "passes all the tests".
func (r *reader) object(c clause, i int) bool {
	right := c.tokens[i+1:]
	found := r.phrases(right)
	if len(found) == 0 || right.at(0).kind == code || right.any("to into through as") {
		return false
	}
	if left := c.tokens[:i].after(", :"); !c.hedged(i) && !left.any(negations) && !left.any("to that") && !c.qualified(i+1) &&
		(len(left) == 0 || left.any("it everything change changes code fix implementation branch now still")) && !c.tokens[i].is("pass") {
		for _, claim := range found {
			r.add(claim)
		}
	}
	return true
}

// phrases reads a list in which every item is a check, or returns nothing.
func (r *reader) phrases(ts tokens) (found []Claim) {
	for len(ts) > 0 {
		item := ts.until(", and")
		ts = ts[min(len(item)+1, len(ts)):]
		if len(item) == 0 {
			continue
		}
		claim, ok := phrase(item)
		if !ok {
			return nil
		}
		found = append(found, claim)
	}
	return found
}

// listedCheck reads a ticked item, or one under "These pass:", that only names checks.
func (r *reader) listedCheck(ts tokens) {
	if ts.any(failing) || ts.any(negations) {
		return
	}
	ts = ts.until("( .")
	if ts.at(0).in("ran run") {
		ts = ts[1:]
	}
	for _, claim := range r.phrases(ts) {
		if len(claim.Scope) == 0 && !claim.Vague && !ts.any("types") { // "✓ Tests for the parser" says that they were written
			r.add(claim)
		}
	}
}
