package claims

import (
	"slices"
	"strings"

	"bailiff/internal/claims/evidence"
	"bailiff/internal/claims/results"
	"bailiff/internal/claims/runs"
	"bailiff/internal/launcher"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
)

// stateFor returns the ID of the files that a run works on, as they are now, and the top of their tree. The ID is empty if it cannot be had.
func stateFor(s *session.Step, run entry.Run) (id, root string) {
	root, ours := rootOf(s, s.Abs(run.Dir))
	if !ours {
		return "", ""
	}
	state, _ := s.Look(root) // without a state, the calls say what changed
	return state.ID, spelled(s, root)
}

// noteStatesBefore gives their state to the runs that see the files as they are before the call, and not as it leaves them.
func noteStatesBefore(s *session.Step) {
	if s.Event.Kind != launcher.Before {
		return
	}
	for i, run := range s.Call.Runs {
		if runs.Sees(s.Call.Planned, i, s.Event.Call.Background) == runs.Start {
			s.Call.Runs[i].Tree, s.Call.Runs[i].Root = stateFor(s, run)
		}
	}
}

// noteStatesAfter gives their state to the other runs, and keeps the results of checks for other sessions.
func noteStatesAfter(s *session.Step) error {
	var kept []results.Result
	for i, o := range s.Result.Outcomes {
		if o.Run < 0 || !o.Act.Check() && o.Act != entry.ActRun {
			continue
		}
		run := s.Call.Runs[o.Run]
		o.Tree, o.Root = run.Tree, run.Root
		if runs.Sees(s.Call.Planned, o.Run, s.Event.Call.Background) == runs.End {
			o.Tree, o.Root = stateFor(s, run)
		}
		s.Result.Outcomes[i] = o
		checks := slices.ContainsFunc(s.Call.Runs, func(r entry.Run) bool {
			return r.Command == run.Command && slices.ContainsFunc(r.Acts, entry.Act.Check)
		})
		if o.Tree == "" || !checks {
			continue
		}
		f := evidence.NewFact(evidence.Open{Seq: s.CallLine.Seq, Planned: s.Call.Planned}, o, s.Last.Seq+1)
		f.Dir, f.Root = strings.TrimPrefix(strings.TrimPrefix(f.Dir, f.Root), "/"), s.Abs(f.Root)
		kept = append(kept, results.Result{Fact: f, Session: s.ID.String(), Time: s.Now})
	}
	if len(kept) == 0 {
		return nil
	}
	return results.Add(s.Home, kept[0].Root, kept)
}
