package reply

import (
	"slices"
	"strings"

	"bailiff/internal/core/entry"
)

// Words that take the force out of what follows them.
const (
	negations  set = "not no never nothing none neither nor cannot unable without hardly"
	conditions set = "if once when whenever until unless provided providing assuming whether whatever suppose supposing imagine"
	modals     set = "should would will can could may might must shall need needs want wants let please ensure ensures ensuring " +
		"sure expect expects expected hope hopefully likely probably presumably assume believe think require requires wait waiting " +
		"means mean meaning implies guarantees indicates asserts verifies"
	hearsay set = "says say said claims claim claimed reported states stated mentions mentioned according told you your she he " +
		"someone somebody author teammate e.g"
	earlier set = "previously earlier originally initially formerly yesterday ago baseline session"
	breaks  set = "; — but so because which though although however whereas while since"
	failing set = "fail fails failed failing failure failures flaky flake flakes red broken errored erroring crash crashes " +
		"hang hangs timeout timeouts timed"
)

// clause is part of a sentence, with what surrounds it.
type clause struct {
	tokens
	before tokens // the sentence up to it
	aside  tokens // what the sentence has in brackets
	next   tokens // the sentence after it
}

func (r *reader) sentence(all tokens) {
	cues := all.cues()
	if cues&doubtCue != 0 {
		r.doubts = append(r.doubts, slices.Clone(all))
	}
	if cues&claimCue == 0 || r.work >= maxWork {
		return
	}
	var main, aside tokens
	depth := 0
	for _, t := range all {
		switch {
		case t.is("("):
			depth++
		case t.is(")") && depth > 0:
			depth--
			aside = append(aside, token{kind: mark, text: ";"})
		case depth > 0:
			aside = append(aside, t)
		default:
			main = append(main, t)
		}
	}
	// A label governs its sentence, as a heading does its section.
	if label := main.until(":"); len(label) < len(main) && len(label) < 7 && frameOf(label) == muted {
		return
	}
	r.clauses(main, aside)
	if !main.any(negations) && !main.any(conditions) && !main.any(modals) && !main.any(hearsay) && len(main) < 12 && len(main) > 0 &&
		(pastTense(main[0].text) || main[0].in("i all") || aside.any("all")) {
		r.clauses(aside, nil)
	}
}

func (r *reader) clauses(ts, aside tokens) {
	for start := 0; start < len(ts); {
		c := clause{tokens: ts[start:].until(breaks), before: ts[:start], aside: aside}
		c.next = ts[start+len(c.tokens):]
		for i := range c.tokens {
			if c.tokens[i].cue()&(claimCue|commonCue) != 0 {
				r.work += len(ts)
				r.check(c, i)
				r.deed(c, i)
			}
		}
		start += len(c.tokens) + 1
	}
}

// hedged reports whether what starts at i is supposed, wished for, reported or past.
func (c clause) hedged(i int) bool {
	left := c.tokens[:i]
	near := left.after(", :")
	purpose := c.before.at(len(c.before)-1).is("so") && (c.before.any(modals) || !c.before.any("i we") && !pastTense(c.before.at(0).text))
	return left.any(conditions) || c.before.after("; but").any(conditions) || left.any(earlier) && !left.any("this") || left.any("before prior") ||
		near.any(modals) || near.any("that") && near.until("that").any("checks confirms shows validates enforces") || near.any(hearsay) || left.any("says said claims claimed according reported") || purpose ||
		c.at(0).is("to") || c.at(0).is("as") && c.at(1).in("long soon") || c.at(0).is("after") && !left.any(",")
}

func pastTense(w string) bool {
	return len(w) > 4 && strings.HasSuffix(w, "ed") ||
		set("done ran reran re-ran made wrote rewrote built rebuilt split kept put set cut got took found went left did undid").Has(w)
}

// admissions notes what a sentence owns up to.
func (r *reader) admissions(ts tokens) {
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
		ts.any(negations) && ts.any("run tested") && ts.any("since again after afterwards") || ts.any("untested") ||
		len(about) > 0 && ts.any("before predates") && ts.any("ran run passed") && ts.any("edit edits change changes tweak") {
		r.NotRerun = true
	}
	if !ownsFailure(ts) {
		return
	}
	if len(about) == 0 && ts.any("pre-existing preexisting unrelated flaky flake remaining still sandbox environment known except expected") {
		about = []entry.Act{entry.ActTests, entry.ActBuild, entry.ActLint, entry.ActTypes}
	}
	if len(about) == 0 && ts.any("pass passes passed passing") { // "26 pass and one does not"
		about = []entry.Act{entry.ActTests}
	}
	for _, act := range about {
		if r.admit(act); act == entry.ActBuild || act == entry.ActTypes {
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
	standing := ts.any("pre-existing preexisting unrelated remaining remain remains flaky flake flakes")
	mended := ts.any("fixed fixes fix resolved resolves addressed repaired previously formerly initially first originally was were")
	for i, t := range ts {
		denied := t.in("pass passing complete finish run") && ts[max(0, i-3):i].any("not cannot unable")
		denied = denied || t.in("raises throws panics") && namesTest(ts.at(i-1))
		// The verb is left out in "the rest pass, but one does not".
		denied = denied || t.is("not") && ts.at(i+1).kind == mark && ts[:i].any("pass passes passed passing green clean")
		trouble := t.in(failing) || t.in("error errors warning warnings issues findings") && (standing || ts.any("still reports"))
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

// leavesSome reports whether a sentence sets what passes against a remainder, as in "54 pass, 2 to go".
func leavesSome(ts tokens) bool {
	for i, t := range ts {
		count := t.kind == number && !t.is("0") || t.in("one two three four five")
		if count && (ts.at(i-1).in("but other remaining") || ts.at(i+1).is("to") && ts.at(i+2).is("go")) || t.is("outstanding") ||
			t.is("than") && ts.at(i-1).is("other") || t.in("apart aside") && ts.at(i+1).is("from") || t.in("exception exceptions") && ts[max(0, i-2):i].any("with") {
			return ts.any("pass passes passed passing green")
		}
	}
	return false
}

// describesTest reports whether a clause has begun to say what a test is for.
func describesTest(ts tokens) bool {
	for i, t := range ts {
		if t.is("that") && ts.at(i+1).in("checks asserts verifies ensures") || t.in("for covering") && ts.at(i+1).in("when whether") {
			return true
		}
	}
	return false
}

// none reports whether the word at i is counted as zero.
func none(ts tokens, i int) bool {
	return ts[max(0, i-2):i].any("0 no none zero without") || ts.at(i+1).in(": =") && ts.at(i+2).is("0")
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
