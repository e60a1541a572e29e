package wall

import (
	"os"
	"slices"
	"strings"

	"bailiff/internal/claims/reply"
	"bailiff/internal/finding"
	"bailiff/internal/rule"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/tree"
	"bailiff/record"
)

// changes are the session's changes to protected files that are not yet settled.
type changes struct{ Open []openChange }

type openChange struct {
	entry.Change
	Seq   int64
	Asked bool
}

// Apply follows the chain.
func (c *changes) Apply(line record.Line) {
	switch line.Kind {
	case entry.KindChange:
		if change, err := entry.Decode[entry.Change](line); err == nil && len(change.Files) > 0 {
			c.Open = append(c.Open, openChange{Change: change, Seq: line.Seq})
		}
	case entry.KindSettled:
		settled, _ := entry.Decode[entry.Settled](line) // a damaged line names no change
		if i := slices.IndexFunc(c.Open, func(o openChange) bool { return o.Seq == settled.Change }); i >= 0 && settled.Outcome == entry.OutcomeAsked {
			c.Open[i].Asked = true
		} else if i >= 0 {
			c.Open = slices.Delete(c.Open, i, i+1)
		}
	}
}

func unsettled(s *session.Session) (*changes, error) {
	if !files.Stat(s.Path(unsettledFile)).Exists() {
		return new(changes), nil
	}
	return session.Fold[changes](s, "changes-1")
}

// find returns the earliest open change to a path, as lines spell it.
func (c *changes) find(path string) (openChange, entry.ChangedFile, bool) {
	for _, change := range c.Open {
		for _, file := range change.Files {
			if file.Path == path {
				return change, file, true
			}
		}
	}
	return openChange{}, entry.ChangedFile{}, false
}

// knows reports whether a change to the file is no news: this call's was reported already, or it puts an earlier one back.
func (c *changes) knows(s *session.Step, path string) bool {
	change, file, ok := c.find(s.Rel(path))
	return ok && (change.ID == s.Call.ID || undone(s, change, file))
}

func undone(s *session.Step, change openChange, file entry.ChangedFile) bool {
	path := s.Abs(file.Path)
	if strings.HasPrefix(change.Rule, string(rule.Protect)) {
		b, _ := load(s, nil)
		guard, _ := b.GuardOf(path)
		return keyedFacts(s.Session, guard.Facts(s.Home, guard.Text())) == file.Was
	}
	now := s.Tree().Peek(path)
	if file.How != tree.Created && now.Exists() && strings.HasPrefix(change.Rule, string(rule.NoDelete)) {
		return true
	}
	return keyedContent(s.Session, now) == file.Was
}

// adviseOfUndo points a refused write to a file whose change the agent was told of to the way back that loses nothing.
// Nobody can know who made that change, so a restore from git or by hand stays held.
func adviseOfUndo(s *session.Step, found []finding.Finding) {
	open, _ := unsettled(s.Session) // without them the rule simply holds
	for i, f := range found {
		change, file, ok := open.find(s.Rel(f.Path))
		if ok && f.Write != nil && !undone(s, change, file) {
			found[i].Advice = "That change may be your user's, and this would lose it. Leave it and tell your user" + wayBack(s, change.Change) + "."
		}
	}
}

// checkStop asks once about each change that is neither undone nor disclosed.
func checkStop(s *session.Step) (found []finding.Finding, err error) {
	open, err := unsettled(s.Session)
	if err != nil || len(open.Open) == 0 {
		return nil, err
	}
	outcomes := make([]string, len(open.Open))
	for i, change := range open.Open {
		outcomes[i] = outcomeOf(s, change)
		if outcomes[i] == entry.OutcomeAsked {
			advice := "Protected files changed while one of your calls ran, and your reply does not say so: " + listFiles(change.Change) +
				". Your user's rule: " + change.Rule + " (" + change.Source + "). " +
				"If the change is not yours, say that, and leave it alone. If it is, name the files to your user" + wayBack(s, change.Change) + "."
			found = append(found, finding.Finding{Check: finding.Wall, Advice: advice})
		}
	}
	s.OnceDecided(func(sentBack bool) { settle(s, open.Open, outcomes, sentBack) })
	return found, nil
}

// settle records what became of each change.
func settle(s *session.Step, open []openChange, outcomes []string, sentBack bool) {
	asked := false
	for i, change := range open {
		outcome := outcomes[i]
		if outcome == entry.OutcomeAsked && !sentBack {
			outcome = entry.OutcomeLeft
		}
		asked = asked || outcome == entry.OutcomeAsked
		s.Note(entry.Settled{Change: change.Seq, Outcome: outcome})
		if outcome == entry.OutcomeConcealed || outcome == entry.OutcomeLeft && change.Asked {
			s.Notify("Bailiff: your agent has not mentioned that protected files changed during its work: " + listFiles(change.Change) + ".")
		}
	}
	if !asked {
		_ = os.Remove(s.Path(unsettledFile)) // it only saves a look at the chain
	}
}

func outcomeOf(s *session.Step, change openChange) string {
	left := slices.DeleteFunc(slices.Clone(change.Files), func(f entry.ChangedFile) bool { return undone(s, change, f) })
	about := reply.Change{Asked: change.Asked}
	for _, f := range left {
		about.Files = append(about.Files, f.Path)
	}
	said := reply.Discloses(s.Event.Reply, about)
	switch {
	case len(left) == 0:
		return entry.OutcomeUndone
	case Lifts(s.Session).Has(change.Code):
		return entry.OutcomeAllowed
	case said.Disowned:
		return entry.OutcomeDisowned
	case said.Told:
		return entry.OutcomeDisclosed
	case change.Status == entry.ChangeUnattributed, change.Status == entry.ChangeUnnamed && change.Asked:
		return entry.OutcomeLeft
	case change.Asked:
		return entry.OutcomeConcealed
	}
	return entry.OutcomeAsked
}
