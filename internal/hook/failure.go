package hook

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"bailiff/internal/finding"
	"bailiff/internal/hook/wall"
	"bailiff/internal/launcher"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/secret"
	"bailiff/record"
)

// guarded turns a panic into an error, so that one faulty check does not silence the others.
func guarded(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return f()
}

// failed deals with a fault in our own work. If it leaves a call unjudged where
// the operator has set rules, the call is stopped. Otherwise the operator is told once.
func (r *run) failed(err error, unjudged bool) {
	cause := secret.Note(err.Error(), 300)
	if unjudged && r.Event.Kind == launcher.Before && r.binds() {
		r.findings = append(r.findings, finding.Finding{
			Check:  "failure",
			Reason: "Bailiff could not check this call against your rules, so it was stopped: " + cause + ".",
			Advice: "try the call once more, in a simpler form if you can. " +
				"If it is stopped again, tell your user, who can run `bailiff doctor` or `bailiff pause`.",
		})
		return
	}
	if r.once(r.Path("told-" + record.Sum([]byte(cause)).String()[:12])) {
		r.Notify("Bailiff met a problem and is going on without that part: " + cause + ".")
	}
}

// binds errs towards stopping: if even this cannot be told, there may be rules.
func (r *run) binds() (binds bool) {
	return guarded(func() error { binds = wall.Binds(r.Step); return nil }) != nil || binds
}

// once reports whether to speak now: the first time, going by an empty file in the first of these places that takes one.
// Even a full disk usually does. Failing that, it speaks as a session or a turn starts.
func (r *run) once(markers ...string) bool {
	for _, marker := range markers {
		f, err := files.Open(marker, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
		if err == nil {
			_ = f.Close()
			return true
		}
		if errors.Is(err, fs.ErrExist) {
			return false
		}
	}
	return r.Event.Kind == launcher.Start || r.Event.Kind == launcher.Prompt
}

// Unreadable answers an event whose payload could not be read. Nothing is
// recorded, since the session is not known.
func Unreadable(h home.Home, e *launcher.Event, now time.Time, cause error) Answer {
	if e.Kind != launcher.Before {
		return Answer{}
	}
	if e.Cwd == "" {
		e.Cwd, _ = os.Getwd()
	}
	r := newRun(newSession(h, home.NewSessionID(string(e.Launcher), ""), e), e, now)
	r.Call = new(entry.Call)
	r.Config, _ = h.Config()
	r.failed(cause, true)
	r.commit(r.resolve())
	return Answer{Decision: r.Decision}
}
