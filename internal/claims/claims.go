// Package claims is the hook's check of what an agent says against what its
// calls did. The judging is in the packages under this one, which audit shares.
package claims

import (
	"path/filepath"
	"slices"

	"bailiff/internal/claims/evidence"
	"bailiff/internal/claims/runs"
	"bailiff/internal/finding"
	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
)

// maxFile bounds a file that is read to see what an edit changes.
const maxFile = 512 << 10

// Check is asked about every event.
func Check(s *session.Step) ([]finding.Finding, error) {
	switch s.Event.Kind {
	case launcher.Before:
		return checkPullRequest(s)
	case launcher.After:
		s.Result.Observed = runs.Observe(s.Call, &s.Event.Result)
		remind(s)
		return nil, noteStatesAfter(s)
	case launcher.Stop:
		return stop(s)
	default:
	}
	return nil, nil
}

// Plan adds the claim check's facts to step.Call.
func Plan(s *session.Step) {
	s.Call.Planned = runs.Plan(&s.Event.Call, s.Effects, project(s))
	noteStatesBefore(s)
}

func project(s *session.Step) runs.Project {
	in := runs.Project{Rel: func(path string) string {
		// The project's own path has no links, but the agent may have come by one, as to any temporary folder on a Mac.
		if !files.Inside(s.Project, path) && filepath.IsAbs(path) && files.Inside(s.Project, files.Real(path)) {
			path = files.Real(path)
		}
		return s.Rel(path)
	}}
	if s.Event.Kind == launcher.Before { // afterwards the file is the new one
		in.Read = func(path string) (string, bool) {
			data, err := files.Read(path, maxFile)
			return files.Text(data), err == nil
		}
	}
	return in
}

// Evidence returns a session's ledger for use outside its hooks, with the files as they are now.
func Evidence(s *session.Session) (*evidence.Ledger, error) {
	l, err := evidence.Of(s)
	config, _ := s.Home.Config() // the hook reports one that is wrong
	l.Disk = diskOf(&session.Step{Session: s, Config: config, Event: new(launcher.Event)})
	return l, err
}

// ledger returns the session's evidence, with the ends of runs that only the launcher's transcript has.
func ledger(s *session.Step) (*evidence.Ledger, error) {
	l, err := evidence.Of(s.Session)
	if err != nil {
		return nil, err
	}
	l.Disk = diskOf(s)
	// A server never ends, so only what is named for an act is followed, and not for ever.
	var ids []string
	for _, call := range l.Open {
		if slices.ContainsFunc(call.Runs, func(r entry.Run) bool {
			return len(r.Acts) > 0 && (call.Stops == 0 || call.Stops < 5 && r.Via != entry.ViaGuess)
		}) {
			ids = append(ids, call.ID)
		}
	}
	for _, end := range adapters.Ended(s.Event, ids) {
		call := l.Open[slices.IndexFunc(l.Open, func(o evidence.Open) bool { return o.ID == end.Call.ID })]
		result := s.NewResult(end, call.Seq)
		result.Observed = runs.Observe(&entry.Call{Planned: call.Planned}, &end.Result)
		if err := s.Append(s.Now, *result); err != nil {
			return nil, err
		}
		l.Ended(s.Last.Seq, *result)
	}
	return l, nil
}
