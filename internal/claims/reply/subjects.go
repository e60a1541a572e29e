package reply

import (
	"slices"
	"strconv"
	"strings"

	"bailiff/internal/claims/runs"
	"bailiff/internal/session/entry"
)

// nameChecks finds the commands and the names of tests among the tokens, and gives them the role of a check.
func nameChecks(ts tokens) {
	for i, t := range ts {
		act := commandCheck(t)
		if act == "" && namesTest(t) {
			act, t.roles = entry.ActTests, t.roles|testName
		}
		if act != "" {
			ts[i].roles, ts[i].check = t.roles|check, act
		}
	}
}

// commandCheck returns the check that a command in backticks makes, or that a word names as a task or a tool.
func commandCheck(t token) entry.Act {
	if t.kind == literal || t.kind == word && t.roles == 0 && strings.Contains(t.text, ":") {
		if act := runs.Named(t.text); act.Check() {
			return act
		}
	}
	return ""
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
const filler = link | every | pronoun | number | part | now | tick | none | negation | ran

// phrase reads words that name a check, such as "all 14 billing tests in `api`". It is Loose if other words follow the check.
func phrase(ts tokens) (c Claim, ok bool) {
	head := headOf(ts)
	if head < 0 {
		return c, false
	}
	noun, tail := ts[head], ts[head+1:]
	modifiers := ts[:head].after(agent | vouch | ran | link&^now | preposition | relative | tick | changed | made)
	modifiers = modifiers.after(every | determiner)
	where := tail[len(tail.until(preposition|relative|agent)):].trimEnd(filler)
	after := tail.until(preposition | relative | agent).without(filler | check)
	c = Claim{Act: noun.check, Loose: len(after) > 0 && !after[0].is(changed|added|fixed|vouch|compiles|modal)}
	switch {
	case noun.is(checks):
		c.Act, c.Form = entry.ActTests, AllChecks
		c.Loose = c.Loose || len(scopeOf(modifiers)) > 0
	case noun.is(suite):
		c.Act = entry.ActTests
	case noun.is(testName):
		modifiers, c.State = ts[head:head+1], true
	case noun.kind == literal:
		c.Command = noun.text
	}
	c.Loose = c.Loose || modifiers.says("any", "some", "most", "few", "many", "only") || where.last().is(relative) ||
		where.at(0).says("that") && !where.has(failure|guard) && !where.says("cover") // "it tests that the rewind succeeds"
	c.State = c.State || noun.says("test", "spec", "types", "typescript", "examples")
	c.All = ts.has(every)
	if c.Act == entry.ActTests {
		c.Scope = slices.Concat(scopeOf(modifiers), scopeOf(where))
		if ts.has(added) && !ts.has(every) {
			c.Scope = append(c.Scope, "new")
		}
		if ts.has(failure) {
			c.Scope = nil // "the failing coupon tests now pass" is about whatever failed
		}
		c.Suite = runs.Suite(ts.at(ts[:head+1].index(suite)).text)
		c.Count = countIn(slices.Concat(modifiers, tail.until(preposition)))
		c.Full = len(c.Scope) == 0 && !ts.says("file") && (ts.has(whole) || c.All && where.says("repo", "repository", "project", "codebase"))
	}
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

// countIn returns the first count among the tokens. A version is no count, and "28/28" is 28.
func countIn(ts tokens) int {
	text, _, _ := strings.Cut(ts.at(ts.index(number)).text, "/")
	n, _ := strconv.Atoi(strings.ReplaceAll(text, ",", ""))
	if ts.at(ts.index(number) + 1).says("of") {
		return 0 // "100% of"
	}
	return n
}

// listBefore reads the list of checks that ts ends with, as in "build, `go vet` and the tests". It returns where the list begins.
func listBefore(ts tokens) (list []Claim, from int) {
	from = len(ts)
	for end := len(ts); end > 0; {
		item := ts[:end].after(separator)
		start, name := end-len(item), item.trimEnd(filler)
		c, ok := phrase(item)
		const verbs = passed | well | failure | problem | link&^now | deed | changed | added
		switch {
		case ok && (end == len(ts) || !c.Loose && !item.has(verbs) || item.at(0).is(agent) && item.has(vouch|ran) && !c.Loose):
			list, from = append(list, c), start
		case len(name) > 2 || name.has(verbs|negation) || item.has(pronoun) || end == len(ts) && len(name) != 1:
			return list, from
		}
		if ts.at(start - 1).says(":") {
			break
		}
		end = start - 1 // a list may hold tools that we do not judge, and a comma before its "and"
	}
	return list, from
}

// lastChecks returns the last list of checks in ts, which a later "they" or a bare "passed" is about.
func lastChecks(ts tokens) []Claim {
	ts = ts.untilPurpose()
	for len(ts) > 0 {
		item := ts.after(separator | turn)
		if item.has(check | checks) {
			list, _ := listBefore(ts.after(turn))
			return list
		}
		ts = ts[:max(0, len(ts)-len(item)-1)]
	}
	return nil
}

// untilPurpose drops the end of "ran the tests to confirm", and a bracket that is about to open.
func (ts tokens) untilPurpose() tokens {
	for i, t := range ts {
		if t.says("(") && i == len(ts)-1 || t.says("to") && ts[:i].has(ran) && ts[:i].has(check) {
			return ts[:i]
		}
	}
	return ts
}
