package claims

import (
	"path/filepath"
	"slices"

	"bailiff/internal/claims/evidence"
	"bailiff/internal/claims/runs"
	"bailiff/internal/hook/wall"
	"bailiff/internal/rule"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/shell"
	"bailiff/internal/sys/git"
)

// before holds a commit or a push that comes too early, and a pull request that claims too much.
func before(s *session.Step) error {
	if len(s.Call.Runs) == 0 {
		return nil
	}
	var rules []rule.Rule
	acts := Gated(s.Effects, func(dir string) bool { return inProject(s.Session, dir) })
	if len(acts) > 0 {
		rules = wall.Conditions(s, rule.BeforeCommit, rule.BeforePush)
	}
	body, opens := runs.PullRequestBody(s.Effects, project(s))
	if len(rules) == 0 && !opens {
		return nil
	}
	l, err := ledger(s)
	if err != nil {
		return err
	}
	for _, early := range TooEarly(l, rules, acts, s.Call.Planned, s.Effects) {
		advice := "`" + early.Rule.Command() + "` must pass first, and " + early.Why + ". Run it, fix what it finds, and try again; " +
			"or put it before the " + early.Act + " in one && list."
		if wall.Hold(s, early.Rule, early.What(), advice) {
			return nil
		}
	}
	if opens {
		pullRequest(s, l, body)
	}
	return nil
}

// inProject reports whether dir is in one of the project's work trees, or is not known.
func inProject(s *session.Session, dir string) bool {
	if dir == "" || !filepath.IsAbs(s.Rel(dir)) {
		return true
	}
	here, ok := git.Find(dir)
	project, _ := git.Find(s.Project)
	return ok && here.Common == project.Common
}

// Gate is a commit or a push that a condition may come before.
type Gate struct {
	Act     string // "commit" or "push"
	command int
}

// Gated returns the commits and pushes that a call makes in the folders for which ours holds.
func Gated(effects *shell.Effects, ours func(dir string) bool) (gates []Gate) {
	for _, act := range effects.Git {
		if act.Kind == shell.GitCommit && ours(act.Dir) {
			gates = append(gates, Gate{"commit", act.Command})
		}
	}
	for _, act := range effects.Publishes {
		if act.Act == shell.Push && ours(effects.Commands[act.Command].Dir) {
			gates = append(gates, Gate{"push", act.Command})
		}
	}
	return gates
}

// Early is a before-commit or before-push condition that a call does not meet.
type Early struct {
	Gate
	Rule rule.Rule
	Why  string
}

// What says what the call would do, to follow "a call that would".
func (e Early) What() string { return e.Act + " before `" + e.Rule.Command() + "` has passed" }

// TooEarly returns the conditions among rules that a call does not meet.
func TooEarly(l *evidence.Ledger, rules []rule.Rule, gates []Gate, call entry.Planned, effects *shell.Effects) (list []Early) {
	for _, r := range rules {
		for _, gate := range gates {
			if string(r.Kind) != "before-"+gate.Act {
				continue
			}
			if why := l.Unmet(r.Command(), call, effects, gate.command); why != "" {
				list = append(list, Early{gate, r, why})
				break
			}
		}
	}
	return list
}

// ReviewPullRequest judges what a description says of the checks, other than those that the call itself runs.
func ReviewPullRequest(l *evidence.Ledger, body string, call entry.Planned) []evidence.Judged {
	return slices.DeleteFunc(l.Review(entry.InPullRequest, body), func(j evidence.Judged) bool {
		return !j.Act.Check() || slices.ContainsFunc(call.Runs, func(r entry.Run) bool { return slices.Contains(r.Acts, j.Act) })
	})
}

func pullRequest(s *session.Step, l *evidence.Ledger, body string) {
	judged := ReviewPullRequest(l, body, s.Call.Planned)
	record(s, l.Answer(entry.InPullRequest, judged), judged, "The pull request", func(found []evidence.Judged) bool {
		hold := entry.Hold{Check: "claims", Reason: "Bailiff stopped a pull request, once: " + finding("its description", found[0])}
		return s.Hold(hold, evidence.List(found)+"Make that true or correct the description, then open it again. "+evidence.HowToDispute(s.Home))
	})
}
