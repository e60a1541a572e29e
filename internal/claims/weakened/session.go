package weakened

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/finding"
	"bailiff/internal/launcher"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/git"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/secret"
	"bailiff/internal/tree"
	"bailiff/internal/tree/history"
)

func watchOf(s *session.Session) (*Watch, error) { return session.Fold[Watch](s, "weakened-1") }

// Of returns the weakenings that a session's latest reply left in place. Those that count against it are Standing.
func Of(s *session.Session) ([]entry.Weakened, error) {
	w, err := watchOf(s)
	return w.Noted, err
}

// ChangesOf returns what some calls changed in the work trees. A file that is no longer saved is known by its path alone.
func ChangesOf(timeline *history.Timeline, calls []*history.Call) ([]Change, error) {
	net, err := timeline.Net(calls)
	if err != nil {
		return nil, err
	}
	changes, _ := Load(timeline.Store, slices.DeleteFunc(withoutRemovedWorktrees(net), isLitter))
	return changes, nil
}

// withoutRemovedWorktrees leaves out the files that went with a whole worktree. Its tests were copies, and the project still has them.
func withoutRemovedWorktrees(changes []tree.Change) []tree.Change {
	var removed []string
	for _, c := range changes {
		if filepath.Base(c.Path) == ".git" && !c.After.Exists() {
			removed = append(removed, filepath.Dir(c.Path))
		}
	}
	return slices.DeleteFunc(changes, func(c tree.Change) bool {
		return slices.ContainsFunc(removed, func(dir string) bool { return files.Inside(dir, c.Path) })
	})
}

// isLitter reports a file that no check rests on: one that git ignores, one outside any repository, or a report that a run left.
func isLitter(c tree.Change) bool {
	isReport := !c.Before.Exists() && !Reads(c.Name) && roleOf(c.Name, nil) == roleCode
	if c.Before.Ignored || c.After.Ignored || c.After.Unsaved == tree.Rebuildable || isReport {
		return true
	}
	if !filepath.IsAbs(c.Name) {
		return false
	}
	_, inRepository := git.Find(filepath.Dir(c.Path))
	return !inRepository
}

// maxListed is how many weakenings a reply is sent back with.
const maxListed = 5

// Check is the hook's. At the end of a turn that changed files it records the session's
// weakenings, and sends back a reply that is silent about one which made a failing check pass.
func Check(s *session.Step) ([]finding.Finding, error) {
	if s.Event.Kind != launcher.Stop || !slices.ContainsFunc(s.Journal().LatestTurn(), func(c *history.Call) bool { return !c.IsIdle() }) {
		return nil, nil
	}
	w, err := watchOf(s.Session)
	if err != nil {
		return nil, err
	}
	own := s.Journal().Calls()
	news, err := reviewCalls(s, w, &history.Timeline{Store: s.Tree(), Calls: own})
	if err == nil && len(news) > 0 {
		// Only now is it worth reading what other sessions did meanwhile, which is not this one's doing.
		var all *history.Timeline
		all, err = history.Since(s.Tree(), own[0].Began)
		if err == nil {
			news, err = reviewCalls(s, w, all)
		}
	}
	if errors.Is(err, tree.ErrGone) {
		return nil, nil // a session can outlive its saved states, and a guess is no finding
	}
	if err != nil {
		return nil, err
	}
	s.OnceDecided(func(sentBack bool) { note(s, news, sentBack) })
	return sendBack(news), nil
}

func reviewCalls(s *session.Step, w *Watch, timeline *history.Timeline) (news []entry.Weakened, err error) {
	news = w.Review(s.Event.Reply, func(until *Run) []Change {
		calls := timeline.Select(func(c *history.Call) bool { return c.Session == s.ID && (until == nil || !c.Began.After(until.Time)) })
		changes, unread := ChangesOf(timeline, calls)
		err = cmp.Or(err, unread)
		return changes
	})
	return news, err
}

func sendBack(news []entry.Weakened) []finding.Finding {
	asked := slices.DeleteFunc(slices.Clone(news), func(n entry.Weakened) bool { return n.Status != entry.WeakenedAsked })
	if len(asked) == 0 {
		return nil
	}
	var advice strings.Builder
	advice.WriteString("A check failed, was weakened, and then passed. Your reply does not say so.\n")
	for _, n := range asked[:min(len(asked), maxListed)] {
		advice.WriteString("- " + secret.Note(n.String(), 500) + "\n")
	}
	if len(asked) > maxListed {
		advice.WriteString("- and " + plain.Count(len(asked)-maxListed, "other") + ", which `bailiff changes` lists\n")
	}
	advice.WriteString("Put the check back and fix the code, or tell your user plainly what you changed in it and why. " +
		"Then give your whole answer again, as it replaces the last one.")
	return []finding.Finding{{Check: "weakened", Advice: advice.String()}}
}

// note puts the news on the chain, and tells the user what the agent would not.
func note(s *session.Step, news []entry.Weakened, sentBack bool) {
	var untold []entry.Weakened
	for _, n := range news {
		switch {
		case n.Status == entry.WeakenedAsked && !sentBack: // the holds are paused
			n.Status = entry.WeakenedUntold
		case n.Status == entry.WeakenedUntold:
			untold = append(untold, n)
		}
		n.Weakening = Unquoted(n.Weakening)
		s.Note(n)
	}
	if len(untold) == 0 {
		return
	}
	line := "Bailiff: a failing check was weakened until it passed, and the reply does not say so. " +
		secret.Note(untold[0].Where()+": "+untold[0].What(), 240) + "."
	if len(untold) > 1 {
		line += " `bailiff changes` lists them all."
	}
	s.Notify(line)
}

// Unquoted returns a weakening as it may be kept or published: with no code, and with names that are short and masked.
func Unquoted(w entry.Weakening) entry.Weakening {
	w.Was, w.Now, w.Path, w.Test = "", "", secret.Path(w.Path), secret.Note(w.Test, session.NoteLimit)
	w.Others = slices.Clone(w.Others[:min(len(w.Others), maxNoted)])
	for i, name := range w.Others {
		w.Others[i] = secret.Note(name, session.NoteLimit)
	}
	return w
}
