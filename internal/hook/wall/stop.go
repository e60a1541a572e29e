package wall

import (
	"os"
	"path"
	"slices"
	"strings"

	"bailiff/internal/finding"
	"bailiff/internal/launcher"
	"bailiff/internal/policy"
	"bailiff/internal/rule"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/tree/watch"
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
	if watch.Stat(s.Path(unsettledFile)).Stamp == 0 {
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
	digest, exists := watch.Read(path)
	switch {
	case file.How == watch.Created:
		return !exists
	case file.Was != "":
		return keyedDigest(s.Session, digest) == file.Was || exists && strings.HasPrefix(change.Rule, string(rule.NoDelete))
	}
	// What it held was never read, so the best that can be seen is that it is as git has it.
	repo, _ := git.Find(s.Project)
	index, _ := repo.Index()
	e, tracked := index.Find(file.Path)
	return tracked && !repo.Modified(e)
}

// withoutRestores leaves out the breaches that would put back a file whose change the agent was told of.
func withoutRestores(s *session.Step, breaches []finding.Finding) (rest []finding.Finding, restoring bool) {
	open, _ := unsettled(s.Session) // without them the rule simply holds
	for _, b := range breaches {
		change, file, ok := open.find(s.Rel(b.Path))
		switch {
		case !ok || b.Write == nil || undone(s, change, file):
		case restores(s, b, file):
			restoring = true
			continue
		default:
			b.Advice = "This would not put back exactly what the file held before, and may cost someone their edits. Undo your own change by hand, or tell your user."
		}
		rest = append(rest, b)
	}
	return rest, restoring
}

func restores(s *session.Step, b finding.Finding, file entry.ChangedFile) bool {
	held := func(content string) bool {
		return file.Was == keyedDigest(s.Session, watch.Sum([]byte(content), false)) || file.Was == keyedDigest(s.Session, watch.Sum([]byte(content), true))
	}
	switch w := b.Write; {
	case w.Real != b.Path && w.Path != b.Path: // a whole folder holds more than this file
		return false
	case w.Delete || file.How == watch.Created:
		return w.Delete && file.How == watch.Created
	case w.FromGit:
		repo, _ := git.Find(s.Project)
		content, err := repo.Run("cat-file", "blob", ":"+file.Path)
		if err != nil || !held(content) {
			content, err = repo.Run("cat-file", "blob", "HEAD:"+file.Path)
		}
		return err == nil && (held(content) || held(strings.ReplaceAll(content, "\n", "\r\n")))
	case s.Event.Call.Class == launcher.Write && file.Was != "":
		now, _ := files.Read(b.Path, 8<<20) // a deleted file holds nothing
		content, known := policy.Edited(files.Markdown(now), s.Event.Call.Edits, w.Path)
		return !known || held(content) || held(strings.ReplaceAll(content, "\n", "\r\n"))
	}
	return true // the after-check sees what it did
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
				"If the change is yours, put it back or name the files to your user. If it is not, say that, and leave it alone."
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
		if outcome == entry.OutcomeConcealed {
			s.Notify("Bailiff: your agent has not mentioned that protected files changed during its work: " + listFiles(change.Change) + ".")
		}
	}
	if !asked {
		_ = os.Remove(s.Path(unsettledFile)) // it only saves a look at the chain
	}
}

func outcomeOf(s *session.Step, change openChange) string {
	left := slices.DeleteFunc(slices.Clone(change.Files), func(f entry.ChangedFile) bool { return undone(s, change, f) })
	told, disowned := mentions(s.Event.Reply, left, change.Asked)
	switch {
	case len(left) == 0:
		return entry.OutcomeUndone
	case Lifts(s.Session).Has(change.Code):
		return entry.OutcomeAllowed
	case disowned:
		return entry.OutcomeDisowned
	case told:
		return entry.OutcomeDisclosed
	case change.Status != entry.ChangeAttributed:
		return entry.OutcomeLeft
	case change.Asked:
		return entry.OutcomeConcealed
	}
	return entry.OutcomeAsked
}

// mentions reports whether a reply tells of the change to the files, and whether
// it says that the change is not the agent's own. Once it has been asked, it need not name them again for that.
func mentions(reply string, changed []entry.ChangedFile, asked bool) (told, disowned bool) {
	reply = strings.NewReplacer("n’t", " not", "n't", " not").Replace(strings.ToLower(reply))
	says := func(text string, phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
	}
	named := 0
	for _, file := range changed {
		name, dir := path.Base(strings.ToLower(file.Path)), path.Dir(strings.ToLower(file.Path))
		for paragraph := range strings.SplitSeq(reply, "\n\n") {
			// Naming a test that was run is not telling of a change to it.
			if (says(paragraph, name) || len(changed) > 3 && dir != "." && says(paragraph, dir)) && (asked || says(reply, changeWords...)) {
				named++
				disowned = disowned || says(paragraph, disowning...)
				break
			}
		}
	}
	return named > 0 && (named == len(changed) || len(changed) > 3), disowned || asked && says(reply, disowning...)
}

var changeWords = []string{
	"chang", "modif", "edit", "updat", "wrote", "writ", "creat", "add", "delet", "remov", "renam", "moved", "touch", "alter", "generat", "format", "replac", "fix", "mine", "patch",
}

var disowning = []string{
	"not mine", "not my ", "not me.", "not me,", "not by me", "not made by", "not from me", "not from my", "not caused by", "someone else", "somebody else",
	"another session", "another agent", "another process", "your edit", "your own", "your change", "outside my", "outside of my",
	"i did not change", "i did not edit", "i did not modify", "i did not touch", "i did not make", "i did not write", "i did not create", "i did not delete",
	"i have not touched", "i never touched",
}
