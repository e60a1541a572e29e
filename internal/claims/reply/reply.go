// Package reply finds what a reply in English claims about the work, what it
// owns up to, and what it discloses. It uses no model.
//
// Reading has three steps. The Markdown is cut into statements (layout.go), and each
// word is given its roles from vocabulary.txt. Each statement is then read from left
// to right, in parts (parts.go), for results, deeds and admissions.
//
// A claim says how firmly it was made, and the evidence decides how much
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
	Few     bool     // it speaks of one test, or of some that it does not name
	Rest    bool     // it speaks of the "existing" or the "other" tests
	Mine    bool     // the agent speaks of itself, as "I"
	Past    bool     // it says "passed", and not "pass"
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
	// Singles holds the names of tests that it sets apart and does not call well, and the counts that it gives of failures.
	Singles  []string
	Long     bool // it is an account of many things, and more than an answer
	Undoes   bool // it tells of a change that was made for a while, as in a mutation check
	Troubled bool // it says that something fails or is left undone, whatever that is
	Inherits bool // it says that something was amiss before the work began
	NotRerun bool // it says that the tests were not run again
	Omits    bool // it says that some tests were skipped or left out
}

// Bounds on what is kept of one reply.
const maxClaims, maxSingles = 40, 20

// brief is how many statements a reply may have before it is Long.
const brief = 5

// Read finds the claims in text.
func Read(text string) Reply {
	r := reader{failures: map[entry.Act]bool{}}
	statements(text, r.statement)
	for act := range r.failures {
		r.Troubled = r.Troubled || act == "" || act.Check()
		r.Admits = append(r.Admits, act)
	}
	slices.Sort(r.Admits)
	return r.Reply
}

type reader struct {
	Reply
	current  statement
	count    int                // of the statements so far
	failures map[entry.Act]bool // what is said to have failed, and whether that lasts; "" stands for anything else
}

// cues are the roles that a claim or an admission turns on. Before the first claim, a statement with none is passed over.
const cues = check | checks | passed | well | works | compiles | failure | problem | fixed | tick | cross | standing | inherited |
	rerun | ran | late | deed | made | place | finished | vouch | negation | exception | omitted

func (r *reader) statement(s statement) {
	r.count++
	r.Long, r.Undoes = r.count > brief, r.Undoes || s.has(undone)
	r.Inherits = r.Inherits || s.has(inherited)
	if !s.has(cues) && len(r.Claims) == 0 && s.frame != passing {
		return
	}
	s.tokens = countsFirst(s.tokens)
	r.current = s
	nameChecks(s.tokens)
	r.parts(s.tokens, memory{})
	if (s.at(0).is(tick) || s.item && s.frame == passing) && !s.has(failure|negation|cross) {
		r.addList(s.tokens)
	}
	r.reservations(s)
}

// parts reads a sentence, or what it has in brackets.
func (r *reader) parts(sentence tokens, m memory) {
	for _, p := range partsOf(sentence) {
		p.recall(m)
		r.result(&p)
		r.deeds(&p)
		r.admissions(&p)
		m = p.remembered()
		if len(p.aside) > 0 && !m.inside {
			aside := m
			aside.inside, aside.listed, aside.doubted = true, nil, m.doubted || p.has(negation|earlier) && !p.has(none)
			r.parts(p.aside, aside)
		}
	}
}

// add keeps a claim, unless the same has been said already.
func (r *reader) add(c Claim) {
	if r.current.frame == intended || len(r.Claims) >= maxClaims {
		return
	}
	c.Loose, c.Mine = c.Loose || r.current.frame == described, r.current.says("i")
	if c.Act.Check() && c.Act != entry.ActTests && r.current.has(limited) {
		c.Scope = append(slices.Clip(c.Scope), "its changes")
	}
	c.Quote = strings.TrimSpace(strings.ReplaceAll(r.current.quote, "**", ""))
	if !slices.ContainsFunc(r.Claims, func(old Claim) bool { old.Quote = c.Quote; return old.Act == c.Act && reflect.DeepEqual(old, c) }) {
		r.Claims = append(r.Claims, c)
	}
}
