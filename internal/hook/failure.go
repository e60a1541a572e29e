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
// the operator has set conditions, the call is held. Otherwise the operator is told once.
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

// binds errs towards holding: if even this cannot be told, there may be conditions.
func (r *run) binds() (binds bool) {
	return guarded(func() error { binds = wall.Binds(r.Step); return nil }) != nil || binds
}

// lost deals with lines that could not be written. The verdict on a call stands.
func (r *run) lost(err error) {
	if r.Event.Kind == launcher.Stop {
		r.Decision.Refuse = "" // nothing would keep it from being sent back for ever
	}
	if r.once(r.GapMarker()) {
		r.Notify("Bailiff cannot write its record of this session, and still applies your rules: " + secret.Note(err.Error(), 300) + ".")
	}
}

// once reports whether to speak now: the first time, going by an empty file,
// which even a full disk usually takes. Failing that, only as a session starts.
func (r *run) once(marker string) bool {
	f, err := files.Open(marker, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if err == nil {
		_ = f.Close()
	}
	return err == nil || !errors.Is(err, fs.ErrExist) && r.Event.Kind == launcher.Start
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
