package apps

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/secret"
)

// maxWords bounds what an agent records in one field.
const maxWords = 1000

// history is what a session's chain says of one application.
type history struct {
	failures      int    // since the operator last allowed it
	unexplained   string // the sign of the last failure, until the agent has found its cause
	held, checked []string
}

func historyOf(s *session.Session, app string) (h history) {
	for _, line := range s.AllKept() {
		if allow, err := entry.Decode[entry.Allow](line); err == nil && allow.UsedBy == "" && allow.Rule == topic(app) {
			h.failures, h.unexplained = 0, ""
		}
		switch a, _ := entry.Decode[entry.App](line); {
		case a.Event == entry.AppChecked:
			h.checked = append(h.checked, a.Script)
		case a.App != app:
		case a.Event == entry.AppFailed:
			h.failures, h.unexplained = h.failures+1, a.Cause
		case a.Event == entry.AppFound:
			h.unexplained = ""
		case a.Event == entry.AppScript:
			h.held = append(h.held, a.Script)
		}
	}
	return h
}

// Found records why the session's latest unexplained launch failed, and returns the answer for the agent.
func Found(s *session.Session, cause, changed string, now time.Time) (string, error) {
	for _, a := range slices.Backward(session.Bodies[entry.App](s)) {
		past := historyOf(s, a.App)
		if a.Event != entry.AppFailed || past.unexplained == "" {
			continue
		}
		answer := "Recorded. " + a.App + " may be started again. If it fails once more, stop and tell your user."
		if past.failures > 1 {
			answer = "Recorded. " + a.App + " has failed more than once, so only your user can let it start again."
		}
		return answer, s.Append(now, entry.App{Event: entry.AppFound, App: a.App,
			Cause: secret.Note(cause, maxWords), Changed: secret.Note(changed, maxWords)})
	}
	return "", errors.New("no failed launch is waiting for its cause")
}

// Checked records what a script that starts an application does now. The agent
// gave its name as spelled, which from its own folder is the path abs.
func Checked(s *session.Session, spelled, abs, changed string, now time.Time) (string, error) {
	script := secret.Path(s.Rel(abs))
	var waiting []string
	for _, a := range session.Bodies[entry.App](s) {
		if a.Event == entry.AppScript {
			waiting = append(waiting, a.Script)
		}
	}
	if named := filepath.ToSlash(filepath.Clean(spelled)); slices.Contains(waiting, named) {
		script = named // as the hold spelled it, wherever the agent now is
	} else if !slices.Contains(waiting, script) {
		if len(waiting) == 0 {
			return "", errors.New("no script has been stopped in this session")
		}
		return "", fmt.Errorf("that is not a script that was stopped: name %s", plain.Line(strings.Join(waiting, " or "), 600))
	}
	return "Recorded. " + plain.Line(script, 300) + " may be run.", s.Append(now,
		entry.App{Event: entry.AppChecked, Script: script, Changed: secret.Note(changed, maxWords)})
}
