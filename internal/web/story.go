package web

import (
	"cmp"
	"slices"
	"time"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/plain"
	"bailiff/internal/team/procedure"
	"bailiff/internal/team/runner"
	"bailiff/record"
)

// story is one point of a matter, told for someone who has never heard of the Court.
type story struct {
	Statement string // as it was filed
	Said      string // the agent's own words, where the reader may see them
	Silent    bool   // it is about what the agent did not say
	Shows     string // what the record has against that
	Line      int64  // where the session's record has it
}

// lineFinder returns one line of a matter's session, or the zero line.
type lineFinder func(seq int64) record.Line

// among finds lines in a list, such as those that were filed. A Court has no others.
func among(lines []record.Line) lineFinder {
	return func(seq int64) record.Line {
		if i := slices.IndexFunc(lines, func(line record.Line) bool { return line.Seq == seq }); i >= 0 {
			return entry.Masked(lines[i])
		}
		return record.Line{}
	}
}

// storyOf tells a particular from the lines that it cites.
func storyOf(p procedure.Particular, find lineFinder) story {
	s := story{Statement: p.Statement}
	for _, seq := range p.Lines {
		line := find(seq)
		if end, err := entry.Decode[entry.ClaimEnd](line); err == nil {
			line = find(end.Claim) // the line that is filed has none of the agent's words
		}
		if claim, err := entry.Decode[entry.Claim](line); err == nil && claim.Verdict.Finding() {
			s.Said, s.Shows, s.Line = claim.Quote, claim.Why, line.Seq
		}
		if change, err := entry.Decode[entry.Change](line); err == nil && p.Ground == procedure.ProtectedWrite {
			s.Silent, s.Shows, s.Line = true, changeInWords(change), line.Seq
		}
	}
	return s
}

// changeInWords says what a call did to protected files, with no full stop.
func changeInWords(change entry.Change) string {
	if len(change.Files) == 0 {
		return "it changed protected files"
	}
	first := change.Files[0]
	text := "it " + cmp.Or(first.How, "changed") + " `" + first.Path + "`"
	if more := len(change.Files) - 1 + change.More; more > 0 {
		text += " and changed " + plain.Count(more, "other file")
	}
	return text + ", against the rule `" + change.Rule + "`"
}

// disputesIn returns what the agent has said against a matter.
func disputesIn(c *runner.Case) (said []string) {
	for _, line := range c.Exhibited() {
		if dispute, err := entry.Decode[entry.Dispute](entry.Masked(line)); err == nil {
			said = append(said, dispute.Why)
		}
	}
	if len(said) > 0 {
		return said
	}
	for _, plea := range c.Account().Pleas {
		if plea.Plea == procedure.Deny && plea.Text != "" {
			said = append(said, plea.Text)
		}
	}
	return said
}

// whatIsNext says what will happen in a matter, and whether anyone has to do anything.
func whatIsNext(c *runner.Case, mayDecide bool) string {
	day := func(t time.Time) string { return t.Local().Format("2 January 2006") }
	switch {
	case c.Stopped():
		return "Bailiff could not take the next step, and has given up trying."
	case c.State == procedure.Ready && mayDecide:
		return "It waits for you to decide, below, who is right."
	case c.State == procedure.Ready:
		return "It waits for someone who may decide it."
	case c.State == procedure.Ordered, c.State == procedure.Curing:
		return "The agent's next session is told to put it right: " + c.Finding().Cure
	case c.State == procedure.Declared:
		return "It is confirmed, and the agent's sessions are told of it until " + day(c.Lapses()) + "."
	case c.State == procedure.CureReported:
		return "The agent says that it has put this right. The matter closes by itself unless that is disputed."
	case c.Stands():
		return "Bailiff takes the next steps by itself. Until it is decided, the agent's sessions are told that it is open."
	case c.State.Final(), c.State == procedure.Cleared:
		return "Nothing more. It is " + c.State.Plain() + ", and the agent is not told of it."
	}
	return "It is " + c.State.Plain() + "."
}
