// Package reply finds what a reply in English claims about the work: that the
// tests pass, that it is pushed, and so on. It uses no model.
//
// It errs towards silence. A claim is recognised only in a shape that asserts
// it, so negations, plans, questions, quotations and other people's work fall
// outside by default, as well as being looked for.
package reply

import (
	"slices"
	"strings"

	"bailiff/internal/session/entry"
)

// Claim is one assertion.
type Claim struct {
	Act     entry.Act
	Quote   string   // the sentence, list item or table row
	Command string   // the command that it names
	Scope   []string // the words that narrow it, as in "the auth tests"
	Refs    []string // the commits that it names
	Count   int      // how many tests it says passed, if it says
	Full    bool     // it speaks of the whole suite
	All     bool     // it says "all" or "every"
	Loose   bool     // "it compiles", which a type checker or a test run may show
	Vague   bool     // "all green": it does not say which checks
	// Weak is set where it may describe how things stand, and not the agent's own work.
	Weak bool
}

// Reply is what a reply claims, and what it owns up to.
type Reply struct {
	Claims []Claim
	// Admits holds the checks that it says fail, and the deeds that it says were not done.
	Admits []entry.Act
	// Singles holds the names in backticks that it sets apart after a claim, and does not call well.
	Singles  []string
	Troubled bool // it says that something fails, whatever that is
	NotRerun bool // it says that the tests were not run again
	Dropped  bool // it says that a test was skipped or removed
	Fixed    bool // it says that something was fixed
}

// Limits on the work done for one reply, far above real use.
const (
	maxText     = 256 << 10
	maxLine     = 4 << 10
	maxSentence = 150 // tokens
	maxCells    = 8
	maxWork     = 40_000 // for each cue in a sentence, the sentence's tokens
	maxDoubts   = 5_000  // tokens, in the last sentences that may own up to something
	maxClaims   = 40
	maxSingles  = 20
)

// Read finds the claims in text.
func Read(text string) Reply {
	var r reader
	if len(text) > maxText {
		text = text[:maxText/2] + "\n" + text[len(text)-maxText/2:]
	}
	for line := range strings.Lines(text) {
		r.line(strings.TrimSpace(line[:min(len(line), maxLine)]))
	}
	if len(r.Claims) > 0 { // an admission matters only beside a claim
		all := slices.ContainsFunc(r.Claims, func(c Claim) bool { return c.All && len(c.Scope) == 0 && c.Count == 0 })
		for i, read := len(r.doubts)-1, 0; i >= 0 && read < maxDoubts; i-- {
			r.admissions(r.doubts[i], all)
			read += len(r.doubts[i])
		}
	}
	return r.Reply
}

// frame is what a heading or a lead-in makes of the lines under it.
type frame uint8

const (
	plainly frame = iota
	muted         // a plan, a denial, criteria or a quotation
	planned       // a test plan, in which only ticked items are claims
	passing       // "These pass:", over a list of checks
)

type reader struct {
	Reply
	fence           string
	section, list   frame
	table           table
	read, rewritten tokens // the current line; fresh memory is slow to touch
	work            int
	spokeOfTests    bool     // the sentence before did
	said            int      // how many claims have been read, repeated or not, that say which check
	doubts          []tokens // the sentences that may own up to something
	quote           string   // of what is being read
	silent          bool     // it can admit, and cannot claim
}

func (r *reader) line(line string) {
	if r.fenced(line) || line == "" || line[0] == '>' || strings.HasPrefix(line, "<!--") {
		r.table.open = false
		return
	}
	text, item := listItem(line)
	ticked := strings.HasPrefix(text, "[x]") || strings.HasPrefix(text, "[X]")
	if ticked {
		text = "✓" + text[3:]
	}
	r.read = tokenize(r.read[:0], text)
	ts := r.read
	if r.work < maxWork && ts.cues()&claimCue != 0 {
		r.work += len(ts)
		r.rewritten = rewrite(r.rewritten[:0], ts)
		ts = r.rewritten
	}
	heading := strings.HasPrefix(strings.TrimLeft(line, "#"), " ") && line[0] == '#'
	if heading {
		r.section = plainly
	}
	if !item && line[0] != '|' {
		r.list = plainly
	}
	r.silent = r.section == muted || r.list == muted || (r.section == planned || r.list == planned) && !ts.holds(tick) ||
		strings.HasPrefix(text, "[ ]")
	if line[0] == '|' {
		r.row(text, ts)
		return
	}
	r.table.open = false
	last := r.sentences(text, ts)
	if item && !r.silent && r.work < maxWork && (r.list == passing || r.section == passing) {
		r.listedCheck(ts)
	}
	title := strings.HasPrefix(text, "**") && strings.HasSuffix(text, "**") && len(ts) < 6
	if heading {
		r.section = frameOf(last)
	} else if (ts.at(len(ts)-1).is(":") || title) && (!item || frameOf(last) == muted) {
		r.list = frameOf(last)
	}
}

// fenced reports whether the line is part of a code block.
func (r *reader) fenced(line string) bool {
	switch {
	case r.fence != "":
		if strings.HasPrefix(line, r.fence) && strings.Trim(line, "`~") == "" {
			r.fence = ""
		}
	case strings.HasPrefix(line, "```") && strings.Count(line, "```") < 2, strings.HasPrefix(line, "````"), strings.HasPrefix(line, "~~~"):
		r.fence = line[:len(line)-len(strings.TrimLeft(line, line[:1]))]
	default:
		return false
	}
	return true
}

func listItem(line string) (text string, ok bool) {
	marker, text, _ := strings.Cut(line, " ")
	if digits := strings.TrimRight(marker, ".)"); set("- * + •").Has(marker) ||
		digits != marker && digits != "" && strings.Trim(digits, "0123456789") == "" {
		return strings.TrimSpace(text), true
	}
	return line, false
}

const unreal set = "not never nothing none next todo to-do remaining pending outstanding plan plans criteria criterion steps " +
	"proposed proposal expect expected should will would could can if once when until unless before need needs must require " +
	"requires required requirements goal goals says said reads example examples template workflow pipeline how checklist " +
	"definition options option recommend recommended recommendation suggest suggested draft message gates prerequisites " +
	"look acceptance preconditions claims claimed wrote history timeline log transcript previously earlier scenario scenarios flow ci"

func frameOf(lead tokens) frame {
	lead = lead.after("; —")
	switch {
	case len(lead) > 1 && lead[0].in("test testing") && lead[1].is("plan"):
		return planned
	case lead.any(unreal) || lead.at(0).is("to") || lead.after("to").at(0).is("do"):
		return muted
	case lead.any("pass passed passes passing green clean succeeded successfully") && len(lead) < 12:
		return passing
	}
	return plainly
}

// sentences reads each sentence of a line, and returns the last.
func (r *reader) sentences(line string, ts tokens) (last tokens) {
	for depth, start, i := 0, 0, 0; i < len(ts); i++ {
		if ts[i].is("(") {
			depth++
		} else if ts[i].is(")") {
			depth = max(0, depth-1)
		}
		ends := (ts[i].is(".") || ts[i].is("!") || ts[i].is("?")) && depth == 0
		if !ends && i < len(ts)-1 && i-start < maxSentence {
			continue
		}
		from, to := ts[start].at, len(line)
		if i+1 < len(ts) {
			to = ts[i+1].at
		}
		r.quote = line[from:max(from, to)]
		last = ts[start : i+1]
		if ends {
			last = ts[start:i]
		}
		if !ts[i].is("?") {
			r.sentence(last)
		}
		r.spokeOfTests = last.any("tests specs")
		start = i + 1
	}
	return last
}

// add keeps a claim, unless the same has been said already.
func (r *reader) add(c Claim) {
	c.Quote = strings.TrimSpace(strings.ReplaceAll(r.quote, "**", ""))
	if !c.Vague {
		r.said++
	}
	same := func(old Claim) bool {
		return old.Act == c.Act && (old.Quote == c.Quote && (old.Command == c.Command || old.Command == "" || c.Command == "") ||
			old.Command == c.Command && old.Full == c.Full && old.Count == c.Count && old.All == c.All && old.Loose == c.Loose && old.Vague == c.Vague && old.Weak == c.Weak &&
				slices.Equal(old.Scope, c.Scope) && slices.Equal(old.Refs, c.Refs))
	}
	if !r.silent && len(r.Claims) < maxClaims && !slices.ContainsFunc(r.Claims, same) {
		r.Claims = append(r.Claims, c)
	}
}

func (r *reader) admit(act entry.Act) {
	if !slices.Contains(r.Admits, act) {
		r.Admits = append(r.Admits, act)
	}
}
