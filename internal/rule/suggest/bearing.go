package suggest

import (
	"slices"
	"strings"

	"bailiff/internal/rule"
	"bailiff/internal/rule/prose"
)

// This file finds the moment that a check has from the words before or above it.

// A bearing is what some words mean for the checks that come after them, or stand under them.
type bearing struct {
	kind    rule.Kind // the moment that they give
	giver   *clause
	sorted  []check
	decides bool // nothing further out counts
}

// inherited returns the bearing of the nearest words before or above c that decide.
func (c *clause) inherited() bearing {
	for other := range c.earlier() {
		b := other.bearing()
		same := other.sentence == c.sentence
		goesOn := c.words.skip(stress).at(0).exactly("run execute") && (same || c.words.starts("then also finally") || c.words.has("following"))
		switch {
		case b.kind != "" && (same || other.before == nil && len(other.words) < 6 || goesOn || len(b.sorted) > 0 && c.words.starts("run use")):
			return b
		case other.after == c && c.mark == ":" && b.kind == "" && !b.decides && other.words.has("following command"): // it only hands the moment on
			return other.inherited()
		case goesOn && other.opensWithMoment():
			return bearing{kind: c.momentIn(other.words).kind, giver: other, decides: true}
		case same && len(other.words) == 1 && len(c.words) == 1 && strings.Contains(c.text, other.words[0].text+"` → `"): // one step, then the next
		case b.decides, other.words.at(0).code, slices.ContainsFunc(other.words.code(), c.isCheck): // the rest of an item explains its first command
			return bearing{decides: true}
		}
	}
	for _, lead := range c.leads() {
		if lead.asLead == nil {
			lead.asLead = new(lead.bearingOfPassage())
		}
		if lead.asLead.decides {
			return *lead.asLead
		}
	}
	return bearing{}
}

func (c *clause) opensWithMoment() bool {
	m := c.momentIn(c.words)
	return m.kind != "" && m.start == 0 && !m.narrow && !c.words[m.end:].has(conditions)
}

// bearingOfPassage returns that of the passage that s ends. Its last sentence may take back the moment of an earlier one.
func (s *sentence) bearingOfPassage() (found bearing) {
	for last := s; s != nil; s = s.goesOnFrom() {
		for _, c := range slices.Backward(s.clauses) {
			b := c.bearing()
			switch {
			case b.kind != "", b.decides && s == last && last.endsInColon() && (c.mark != "(" || c.words.has(conditions+" optional")):
				return b
			case b.decides && (c.mark != "(" || c.words.has(conditions+" optional")):
				if slices.ContainsFunc(c.words.code(), c.isCheck) {
					return b
				}
				found = b
			}
		}
	}
	return found
}

// goesOnFrom returns the sentence before s in its passage. A few words such as "The command is:" go on from the paragraph before.
func (s *sentence) goesOnFrom() *sentence {
	if s.previous != nil || s.form != prose.Paragraph || !s.endsInColon() || len(s.words) > 6 || !s.words.has("command run") || s.index == 0 {
		return s.previous
	}
	before := s.sentences[s.index-1]
	if before.form != prose.Paragraph {
		return nil
	}
	return before
}

func (c *clause) bearing() bearing {
	if c.bears == nil {
		c.bears = new(c.readBearing())
	}
	return *c.bears
}

func (c *clause) readBearing() bearing {
	p := c.asDuty()
	m := c.momentIn(p)
	d := duty{clause: c, kind: m.kind, asked: c.withoutMoments(p), giver: c}
	core := d.core()
	switch {
	case m.kind == "" && c.form == prose.Heading && core.has("checklist") && core.only(gates) && c.lead != nil && c.lead.words.has("pr"):
		return bearing{kind: rule.BeforePush, giver: c, decides: true}
	case m.kind == "" && !p.hasCode() && c.impliedMoment(p) && (c.endsInColon() || c.after != nil && c.after.mark == ":"):
		return bearing{kind: rule.BeforeStop, giver: c, decides: true}
	case m.kind == "" && core.has("ci") && !core.hasCode() && !core.has("common"): // it says why, and takes nothing back
		return bearing{}
	case m.narrow, core.whole().has("optional"), c.setsCondition(core), isAreaLabel(core) && !c.inCode,
		core.has(hedges + " " + onlySome + " " + conditions + " example troubleshoot common alternatively single"):
		return bearing{decides: true}
	case slices.ContainsFunc(core.code(), c.isCheck) && !c.namesToolOfBlock():
		return bearing{decides: true} // what stands under words that name their own command only explains it
	case m.kind == "":
		return bearing{}
	case !d.isOrder() && (describes(core) || core.has("job pipeline") || !c.isTitleOfChecks(core)), core.has("never avoid"), d.isForSomeWork(),
		len(d.codePointedTo(core)) > 0 && !c.endsInColon():
		return bearing{decides: true}
	}
	b := bearing{kind: m.kind, giver: c, decides: true}
	if !core.has("following these all both") {
		b.sorted = checksNamedIn(core)
	}
	return b
}

// isTitleOfChecks reports whether c introduces checks although it gives no order. core is what it says besides the moment.
func (c *clause) isTitleOfChecks(core phrase) bool {
	leadsOn := c.endsInColon() || c.after != nil && (c.after.mark == ":" || c.after.mark == "-")
	return c.form == prose.Heading || core.has(gates+" following") || leadsOn && !core.has("is are")
}

// namesToolOfBlock reports whether s names a tool in one word, and the one line under it says how to run that tool.
func (s *sentence) namesToolOfBlock() bool {
	code := s.words.code()
	return len(code) == 1 && !hasArguments(code[0]) && len(s.under) == 1 && s.under[0].inCode
}

// isAreaLabel reports whether p is a short name for one part of a project.
func isAreaLabel(p phrase) bool {
	return len(p) < 4 && p.has(areas) && !p.hasCode() && !p.has(checkNames+" check")
}
