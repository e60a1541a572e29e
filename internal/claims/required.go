package claims

import (
	"cmp"
	"slices"

	"bailiff/internal/claims/evidence"
	"bailiff/internal/claims/runs"
	"bailiff/internal/finding"
	"bailiff/internal/rule"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/shell"
	"bailiff/internal/tree"
)

// Unmet says why command has not passed in time for Commands[act] of the call in hand, which commits or pushes. It returns "" if it has.
func Unmet(s *session.Step, command string, act int) (string, error) {
	l, err := ledger(s)
	if err != nil {
		return "", err
	}
	d := diskOf(s)
	root, _ := d.RootOf(cmp.Or(s.Effects.Commands[act].Dir, s.Project))
	need := evidence.Need{Command: command, Root: root, Call: s.Call.Planned, Effects: s.Effects, Act: act, Expand: expander(s, root)}
	at := slices.IndexFunc(s.Effects.Git, func(g shell.GitAct) bool { return g.Kind == shell.GitCommit && g.Command == act })
	if at >= 0 {
		return d.unmetByCommit(l, need, s.Effects.Git[at]), nil
	}
	return d.unmetByPush(l, need), nil
}

func (d *disk) unmetByCommit(l *evidence.Ledger, need evidence.Need, commit shell.GitAct) string {
	carried, err := commit.Files()
	if err == nil && !need.Opaque() && !slices.ContainsFunc(carried, func(file string) bool { return !runs.Inconsequential(file) }) {
		return "" // it commits only documentation, or only a new message
	}
	why := l.Unmet(need)
	if need.Changes() || !commit.Staged || len(commit.Tracked)+len(commit.Untracked) > 0 || need.Precedes() {
		return why
	}
	// A plain commit takes what is staged, which may be older than the files that were checked.
	staged, err := d.Tree().Staged(d.Abs(need.Root))
	if err != nil {
		return why
	}
	need = d.on(staged, need)
	if why == "" {
		need.Only = func(file string) bool { return slices.Contains(carried, d.Abs(file)) }
	}
	if stagedWhy := l.Unmet(need); stagedWhy == "" {
		return ""
	}
	return cmp.Or(why, "what is staged is not what it passed on: stage the files again")
}

// on returns the need as it stands for a state other than the work tree's.
func (d *disk) on(state tree.State, need evidence.Need) evidence.Need {
	need.Changed = func(id string) ([]entry.Edit, bool) {
		found := d.between(id, state, need.Root)
		return found.edits, found.known
	}
	return need
}

// expander returns the function that reads a required command, with the project's tasks and scripts.
func expander(s *session.Step, root string) func(string) *shell.Effects {
	return func(command string) *shell.Effects {
		return shell.Analyze(command, shell.Options{Dir: s.Abs(root), Home: s.Home.User()})
	}
}

// beforeStop sends back, once, a turn that changed files on which a before-stop command has not passed.
func beforeStop(s *session.Step, l *evidence.Ledger) (found []finding.Finding) {
	rules := s.Rules(rule.BeforeStop)
	if len(rules) == 0 || !changedFiles(s, l) {
		return nil
	}
	root := l.WorkedIn()
	for _, r := range rules {
		why := l.Unmet(evidence.Need{Command: r.Command(), Root: root, Expand: expander(s, root)})
		if why == "" {
			continue
		}
		asked := slices.Contains(l.Reminded, r.String())
		s.OnceDecided(func(sentBack bool) {
			s.Note(entry.CheckDue{Rule: r.String(), Why: why, Asked: sentBack && !asked && !r.Shadow})
			if asked && !sentBack {
				s.Notify("Bailiff: the turn ended before `" + r.Command() + "` had passed: " + why + ".")
			}
		})
		if !asked {
			found = append(found, finding.Finding{Check: "claims", Rule: r, Strength: strengthAtStop(r), Advice: "Your user's rule is that `" +
				r.Command() + "` passes before a turn that changed files ends, and " + why + ". Run it, and fix what it finds or say why you cannot. " +
				"Then give your whole answer again, as it replaces the last one."})
		}
	}
	return found
}

// strengthAtStop never asks, as there is no call to put to the operator.
func strengthAtStop(r rule.Rule) finding.Strength {
	if r.Shadow {
		return finding.Shadow
	}
	return finding.Deny
}

// changedFiles reports whether this turn changed a file that a check could notice.
func changedFiles(s *session.Step, l *evidence.Ledger) bool {
	changes, err := s.Journal().Changes(true)
	if err != nil || len(s.Journal().LatestTurn()) == 0 {
		return l.Edited()
	}
	return slices.ContainsFunc(diskOf(s).noticeable(changes), evidence.InProject)
}
