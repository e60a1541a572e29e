package drain

import (
	"errors"
	"os"
	"slices"

	"bailiff/internal/session"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/secret"
	"bailiff/internal/team/courtapi"
	"bailiff/record"
)

const (
	parkedDir   = "parked" // a file for each session, holding the reason
	failureFile = "sync-failure"
)

var errBackingOff = errors.New("waiting before asking the Court again")

// Parked is a session that cannot be sealed as it stands. It is tried again
// when it next has something to lodge, and by `bailiff sync`.
type Parked struct {
	Session string `json:"session"`
	Reason  string `json:"reason"`
}

// Status is how the background's work stands.
type Status struct {
	Waiting int
	Parked  []Parked
	Failure string // of the last drain; empty if it succeeded
}

// ReadStatus reports on the background without taking its lock.
func ReadStatus(h home.Home) Status {
	waiting, _ := h.Outbox().All()
	claimed, _ := sending(h).All()
	failure, _ := files.Read(h.Path(failureFile), 1<<16)
	status := Status{Waiting: len(claimed), Parked: []Parked{}, Failure: string(failure)}
	for _, id := range waiting {
		if !slices.Contains(claimed, id) {
			status.Waiting++
		}
	}
	parked, _ := h.List(parkedDir).All()
	for _, id := range parked {
		reason, _ := files.Read(h.Path(parkedDir, id.FileName()), 1<<16)
		status.Parked = append(status.Parked, Parked{id.String(), string(reason)})
	}
	return status
}

// settle takes a session off the list being sent, unless err may pass, in which case it returns err.
func settle(h home.Home, id home.SessionID, err error) error {
	_, broken := errors.AsType[*record.BrokenError](err)
	_, newer := errors.AsType[*record.NewerError](err)
	switch {
	case err == nil, errors.Is(err, session.ErrNone): // verify reports a deleted chain
		err = h.List(parkedDir).Remove(id)
	case broken, newer, courtapi.Refused(err):
		reason := []byte(secret.Note(err.Error(), 1000))
		if !h.List(parkedDir).Has(id) {
			// `bailiff status` shows it in any case.
			_ = h.Alert("parked", "Bailiff cannot seal the record of "+id.String()+": "+string(reason)+". See `bailiff doctor`.")
		}
		err = h.Into(h.Path(parkedDir, id.FileName()), func(path string) error { return files.Replace(path, reason) })
	}
	if err != nil {
		return err
	}
	return sending(h).Remove(id)
}

// noteFailure keeps the cause where `bailiff status` finds it, since nobody sees the background's output.
func noteFailure(h home.Home, err error) {
	if err == nil {
		_ = os.Remove(h.Path(failureFile))
	} else if !errors.Is(err, errBackingOff) {
		_ = files.Replace(h.Path(failureFile), []byte(secret.Note(err.Error(), 1000)))
	}
}
