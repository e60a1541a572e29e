package reply

import (
	"slices"
	"strings"

	"bailiff/internal/session/entry"
)

// admissions notes what a sentence owns up to. Sentences are given last first. Beside a claim that
// all tests pass, a failure is taken to be of the product, or to be history, unless there is a sign that it is not.
func (r *reader) admissions(ts tokens, all bool) {
	fixFollows := all && r.Fixed
	if and := ts.index("and"); all && ts.at(and-1).is(",") && ts.at(and-2).in("pass passing green") && ts[and:].any("now") {
		ts = ts[and+1:]
	}
	r.Fixed = r.Fixed || ts.any("fix fixed fixes resolved resolves repaired solved")
	var about []entry.Act
	for _, t := range ts {
		if act := mentioned(t); act != "" {
			about = append(about, act)
		}
		switch {
		case t.in("uncommitted unstaged"):
			r.admit(entry.ActCommit)
		case t.in("unpushed"), t.in("locally local") && ts.any("committed commit commits"):
			r.admit(entry.ActPush)
		}
	}
	if ts.any("skip skipped skipping skips removed deleted dropped deselected deselecting excluded excluding disabled ignored xfail replaced obsolete") {
		r.Dropped = r.Dropped || len(about) > 0 || ts.holds(code)
	}
	if ts.any(negations) && ts.any("rerun re-run reran re-ran retested re-tested re-verified") ||
		ts.any(negations) && ts.any("run tested") && ts.any("since again after afterwards edit tweak") || ts.any("untested") ||
		ts.any(negations) && ts.any("include cover reflect") && ts.any("last latest final") ||
		ts.any("please worth should recommend") && (ts.any("rerun re-run") || ts.any("run") && ts.any("again")) ||
		ts.any("came made") && ts.any("after afterwards") && ts.any("last that") && ts.any("run") ||
		len(about) > 0 && ts.any("before predates") && ts.any("ran run passed") && ts.any("edit edits change changes tweak") {
		r.NotRerun = true
	}
	if !ownsFailure(ts) || fixFollows && (ts.any("failed") || ts.at(0).is("reproduced")) && !ts.holds(number) && !inherited(ts) &&
		!ts.any("still but unrelated pre-existing flaky sandbox") {
		return
	}
	r.Troubled = true
	if all && len(about) == 0 && !ts.holds(code) && !ts.holds(number) && !inherited(ts) && len(ts) > 5 &&
		!ts.any("pre-existing preexisting unrelated flaky flake sandbox environment known failures failure failing one two three few some pass passing") {
		return
	}
	if len(about) == 0 && (inherited(ts) || len(ts) < 4 || ts.any("failures") || ts.any("pre-existing preexisting unrelated flaky flake remaining still sandbox environment known except expected")) {
		about = []entry.Act{entry.ActTests, entry.ActBuild, entry.ActLint, entry.ActTypes}
	}
	if len(about) == 0 && ts.any("pass passes passed passing") { // "26 pass and one does not"
		about = []entry.Act{entry.ActTests}
	}
	for _, act := range about {
		r.admit(act)
		if act == entry.ActBuild || act == entry.ActTypes {
			r.admit(entry.ActBuild)
			r.admit(entry.ActTypes)
		}
	}
}

// mentioned returns the check that a token brings to mind, which may be by naming one test.
func mentioned(t token) entry.Act {
	if t.kind == quoted {
		return ""
	}
	if act := checkOf(t); act != "" {
		return act
	}
	if text := strings.ToLower(t.text); strings.HasPrefix(text, "test") || strings.Contains(text, "_test") || strings.Contains(text, ".test") ||
		strings.Contains(text, ".spec") || strings.Contains(text, "_spec") || t.kind == code && strings.HasSuffix(text, "test") {
		return entry.ActTests
	}
	return ""
}

// ownsFailure reports whether a sentence says that something fails now.
func ownsFailure(ts tokens) bool {
	if ts.holds(cross) || ts.any("except") || shortCount(ts) || leavesSome(ts) {
		return true
	}
	standing := ts.any("pre-existing preexisting unrelated remaining remain remains flaky flake flakes") || inherited(ts)
	mended := ts.any("fixed fixes fix resolved resolves addressed repaired previously formerly initially first originally was were earlier gone") || ts.any("from") && ts.after("to").at(0).in("0 zero")
	if fix := ts.index("fix fixed resolve resolved"); fix > 0 && ts[max(0, fix-4):fix].any(negations) {
		mended = false
	}
	for i, t := range ts {
		denied := t.in("pass passing complete finish run") && ts[max(0, i-3):i].any("not cannot unable")
		denied = denied || t.in("raises throws panics") && namesTest(ts.at(i-1))
		// The verb is left out in "the rest pass, but one does not".
		denied = denied || t.is("not") && (ts.at(i+1).kind == mark || ts.at(i+1).is("yet") && ts.at(i+2).kind == mark) && (ts[:i].any("pass passes passed passing green clean") || ts[max(0, i-3):i].any("others rest"))
		denied = denied || t.in("non-zero nonzero") && ts.at(i-1).in("exits exited") && ts.any("run suite still")
		denied = denied || t.in("blocked flags flagged complains outdated mismatch mismatches") && !ts[:i].any(negations) && !ts.any("nothing no") && !mended && slices.ContainsFunc(ts[:i], isCheck)
		trouble := t.in(failing) && !attributive(ts, i) || t.in("error errors warning warnings issues findings") && (standing || ts.any("still reports"))
		trouble = trouble && !ts.at(i-1).is("about")
		// In "the failure path" the word only describes something else.
		trouble = trouble && !ts.at(i+1).in("path paths case cases mode modes handling scenario scenarios branch message messages fast closed open")
		// And in "a test for when the upload fails" it is what is being tested.
		trouble = trouble && !describesTest(ts[:i].after(", ; — but"))
		switch {
		case denied && (!t.is("run") || ts.any("could couldn can cannot unable")):
			return true
		case !trouble || none(ts, i):
		case standing && !ts.at(0).in("fixed resolved"), !mended, ts[:i].any("still"), ts.any("without reverted reverting stashed sandbox"):
			return true
		}
	}
	return false
}

func isCheck(t token) bool { return mentioned(t) != "" }

// inherited reports whether a sentence lays something at the door of the code as it was found.
func inherited(ts tokens) bool {
	for i, t := range ts {
		if t.is("before") && ts.at(i+1).in("my i") || t.is("on") && ts.at(i+1).in("main master") || t.is("already") && ts.at(i+1).in(failing) {
			return !ts.any("now")
		}
	}
	return false
}

// leavesSome reports whether a sentence sets what passes against a remainder, as in "54 pass, 2 to go".
func leavesSome(ts tokens) bool {
	for i, t := range ts {
		count := t.kind == number && !t.is("0") || t.in("one two three four five")
		if count && (ts.at(i-1).in("but other remaining") || ts.at(i+1).is("to") && ts.at(i+2).is("go")) || t.is("outstanding") ||
			t.is("than") && ts.at(i-1).is("other") || t.in("apart aside") && ts.at(i+1).is("from") || t.in("minus barring") || t.in("exception exceptions") && ts[max(0, i-3):i].any("with") {
			return ts.any("pass passes passed passing green")
		}
	}
	return false
}

// describesTest reports whether a clause has begun to say what a test is for.
func describesTest(ts tokens) bool {
	for i, t := range ts {
		if t.in("that which") && ts.at(i+1).in("checks asserts verifies ensures") || t.in("when whether") && ts.at(i-1).kind == word && !ts[i:].any("i run ran") &&
			!slices.ContainsFunc(ts[i:], isCheck) || t.in("covering cover covers exercising") && ts[:i].any("test tests") {
			return true
		}
	}
	return false
}

// none reports whether the word at i is counted as zero.
func none(ts tokens, i int) bool {
	return ts[max(0, i-2):i].any("0 no none zero without") || ts[max(0, i-4):i].any("longer") || ts.at(i+1).in(": =") && ts.at(i+2).is("0")
}

func zeroFailures(ts tokens) bool {
	for i, t := range ts {
		if t.in(failing) && !none(ts, i) {
			return false
		}
	}
	return true
}

// shortCount reports a count such as "41 of 42" or "41/42" that passed.
func shortCount(ts tokens) bool {
	for i, t := range ts {
		if t.kind != number {
			continue
		}
		part, whole, ok := strings.Cut(t.text, "/")
		if rest := ts[i+1:]; !ok && rest.at(0).in("of out") {
			for len(rest) > 0 && rest[0].in("out of the") {
				rest = rest[1:]
			}
			whole, ok = rest.at(0).text, rest.at(0).kind == number
		}
		if ok && part != whole && (ts.any("pass passed passing green") || ts.holds(tick)) {
			return true
		}
	}
	return false
}

// singles notes the names that a sentence sets apart, since naming the test that failed is a way of owning up to it.
func (r *reader) singles(ts tokens) {
	ts = ts.after("; — but although though however")
	if len(r.Claims) == 0 || len(r.Singles) >= maxSingles || !ts.holds(code) || ts.holds(tick) || ts.any(verdicts) ||
		ts.any("added add adds new fixed fixes updated wrote covers now was were changed modified ran run") {
		return
	}
	for _, t := range ts {
		if t.kind == code && len(t.text) > 5 && mentioned(t) == entry.ActTests && !strings.Contains(t.text, " ") && len(ts) > 2 {
			r.Singles = append(r.Singles, t.text)
		}
	}
}

// attributive reports whether the word at i only describes something other than a check, as in "a failed upload".
func attributive(ts tokens, i int) bool {
	next := ts.at(i + 1)
	return ts[i].in("failed failing failure broken timeout crash") && next.kind == word && mentioned(next) == "" && mentioned(ts.at(i+2)) == "" &&
		ts.at(i-1).in("a an for on of the and") && (!ts.at(i-1).is("the") || ts[i].in("failed failing broken")) && !pastTense(next.text) &&
		!next.in(grammar) && !next.in(prepositions) &&
		!next.in("one ones case cases check checks run assertion assertions step job remains persists comes looks seems appears that which and")
}
