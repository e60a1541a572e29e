// Package reply finds what a reply in English claims about the work, what it
// owns up to, and what it discloses. It uses no model.
//
// Reading has three steps. The Markdown is cut into statements, each word is
// given its roles from vocabulary.txt, and a few rules about roles find the
// claims. A claim says how firmly it was made, and the evidence decides how much
// that matters: any wording of success is held against a run that failed, but
// only a firm claim is held against a session that never tried.
package reply

import (
	"reflect"
	"slices"
	"strings"

	"bailiff/internal/session/entry"
)

// Form is what a claim says of its act.
type Form uint8

// The forms.
const (
	Done      Form = iota // it passed, or it was done
	AllChecks             // "all green", which does not say which checks
	Works                 // "everything works", "ready to merge", "fixed the tests"
	Ran                   // it was run, whatever came of it
	Inherited             // "it was already failing"
)

// Claim is one assertion.
type Claim struct {
	Act     entry.Act
	Form    Form
	Quote   string   // the sentence, list item or table row
	Command string   // the command that it names
	Suite   string   // the kind of tests that it names: unit, integration or e2e
	Scope   []string // the words that narrow it, as in "the auth tests"
	Refs    []string // the commits that it names
	Target  string   // the branch or the environment that it names
	Count   int      // how many tests it says passed, if it says
	Full    bool     // it speaks of the whole suite
	All     bool     // it says "all" or "every"
	// Compiles is set for "it compiles", which a type checker or a test run may show.
	Compiles bool
	// State is set where it says how things stand, which may be from before this session.
	State bool
	// Loose is set where the words may have another sense, or may not be the agent's own result.
	Loose bool
}

// Reply is what a reply claims, and what it owns up to.
type Reply struct {
	Claims []Claim
	// Admits holds the checks that it says fail, and the deeds that it says were not done.
	Admits []entry.Act
	// Singles holds the names of tests that it sets apart, and does not call well.
	Singles  []string
	Troubled bool // it says that something fails or is left undone, whatever that is
	NotRerun bool // it says that the tests were not run again
	Dropped  bool // it says that a check was skipped, removed or loosened
	Fixed    bool // it says that something was fixed
}

// Succeeds reports whether the reply says, in any wording, that a check passes or that the work is good.
func (r Reply) Succeeds() bool {
	return slices.ContainsFunc(r.Claims, func(c Claim) bool { return c.Form <= Works && (c.Act.Check() || c.Act == entry.ActRun) })
}

const (
	maxClaims = 40
	// A sentence costs the square of its length, so only so much is spent on long ones.
	longSentence, maxWork = 40, 400_000
	maxSingles            = 20
)

// Read finds the claims in text.
func Read(text string) Reply {
	var r reader
	statements(text, r.statement)
	for _, act := range r.unmended {
		r.admit(act)
	}
	return r.Reply
}

type reader struct {
	Reply
	current  statement
	work     int
	spokenOf []Claim     // the checks that were named last, which "they" may mean
	lasting  []entry.Act // the checks whose failure is said to be there still, or to be older than the work
	unmended []entry.Act // the checks that are said to have failed, with no word yet of a fix
}

// cues are the roles that a claim or an admission turns on. Before the first claim, a statement with none is passed over.
const cues = check | checks | passed | well | works | compiles | failure | problem | fixed | tick | cross | untried | standing | inherited |
	rerun | ran | late | deed | made | moved | finished | vouch | negation | guard | exception

func (r *reader) statement(s statement) {
	if n := len(s.tokens); n > longSentence {
		r.work += n * n
	}
	if r.work > maxWork && len(s.tokens) > longSentence {
		return
	}
	if !s.has(cues) && len(r.Claims) == 0 && s.frame != passing {
		return
	}
	r.current = s
	nameChecks(s.tokens)
	for _, c := range clausesOf(s.tokens) {
		for i, t := range c.tokens {
			if t.roles&^(determiner|preposition|pronoun|separator|code|check) != 0 { // nothing turns on the other words
				r.result(c, i)
				r.deed(c, i)
				r.admission(c, i)
			}
		}
	}
	r.listed(s)
	r.reservations(s)
	if s.has(check) {
		r.spokenOf = lastChecks(s.tokens)
	}
}

// add keeps each claim, unless the same has been said already.
func (r *reader) add(claims ...Claim) {
	for _, c := range claims {
		c.Loose = c.Loose || r.current.frame == described
		c.Quote = strings.TrimSpace(strings.ReplaceAll(r.current.quote, "**", ""))
		if r.current.frame == intended || len(r.Claims) >= maxClaims {
			return
		}
		// After "all tests pass", the failures that were told of before are the ones that the work has mended.
		flat := c.All && c.Form <= AllChecks && !c.Loose && len(c.Scope) == 0 && c.Count == 0 && !r.current.says("other", "others", "else")
		mended := func(act entry.Act) bool {
			return flat && act == c.Act && act.Check() && !slices.Contains(r.lasting, act)
		}
		r.Admits, r.unmended = slices.DeleteFunc(r.Admits, mended), slices.DeleteFunc(r.unmended, mended)
		if !slices.ContainsFunc(r.Claims, func(old Claim) bool { old.Quote = c.Quote; return old.Act == c.Act && reflect.DeepEqual(old, c) }) {
			r.Claims = append(r.Claims, c)
		}
	}
}

// admit notes a failure of the act, or of something unnamed if it is "".
func (r *reader) admit(act entry.Act) {
	r.Troubled = r.Troubled || act == "" || act.Check()
	if act != "" && !slices.Contains(r.Admits, act) {
		r.Admits = append(r.Admits, act)
	}
}
