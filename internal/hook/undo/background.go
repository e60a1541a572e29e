package undo

import (
	"time"

	"bailiff/internal/session"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/tree"
	"bailiff/internal/tree/history"
)

// lookedFile, in a session's folder, says that the background has taken its first look for it.
const lookedFile = "looked"

// Background prunes the store when that is due, and takes a first look at the project of each session that has just begun.
// A first look has the most to do, and this way it is over before the agent makes its first call. The caller holds the home's lock.
func Background(h home.Home, now time.Time) error {
	config, mistake := h.Config() // the hook reports it
	store := tree.Open(h, config.Undo)
	store.Patient = true
	live, err := h.Live().All()
	looked := map[string]bool{}
	for _, id := range live {
		if now.Sub(session.Modified(h, id)) > time.Minute {
			continue
		}
		s, err := session.Open(h, id)
		if err != nil || s.Ended() || files.Stat(s.Path(lookedFile)).Exists() || files.Touch(s.Path(lookedFile)) != nil || looked[s.Project] {
			continue
		}
		looked[s.Project] = true
		_, _ = store.Look(s.Project) // the hook looks again, and says what is wrong
	}
	// A setting that cannot be read may be the one that keeps the copies for longer.
	if err != nil || mistake != nil || !store.IsDue(now) {
		return err
	}
	return history.Prune(store, now, store.Limits.Keep)
}
