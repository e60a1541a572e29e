package daemon

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"bailiff/internal/session"
	"bailiff/internal/session/witness"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/record"
)

const sessionsDir = "sessions"

// sessionOf reads a session's ref, with nothing after it.
func sessionOf(ref string) (home.SessionID, error) {
	id, ok := home.ParseRef(ref)
	if !ok || id.String() != ref {
		return id, refuse("%.100q does not name a session", ref)
	}
	return id, nil
}

func (d *Daemon) record(id home.SessionID) (witness.Record, error) {
	path := d.Path(stateDir, sessionsDir, id.FileName())
	stored, err := files.ReadJSON[witness.Record](path)
	if err != nil || len(stored) == 0 {
		return witness.Record{Version: witness.ConfigVersion, Session: id.String()}, err
	} else if stored[0].Version > witness.ConfigVersion {
		return witness.Record{}, &record.NewerError{What: path, Version: stored[0].Version}
	}
	return stored[0], nil
}

// amend changes a session's record, and returns once that would survive a power cut.
func (d *Daemon) amend(id home.SessionID, change func(*witness.Record) error) error {
	d.keeping.Lock()
	defer d.keeping.Unlock()
	before, err := d.record(id)
	if err != nil {
		return err
	}
	after := before
	if err := change(&after); err != nil || after == before {
		return err
	}
	if err := os.MkdirAll(d.Path(stateDir, sessionsDir), 0o700); err != nil {
		return err
	}
	return files.WriteJSON(d.Path(stateDir, sessionsDir, id.FileName()), after)
}

// keep takes a checkpoint in place of the one held, if it is proved to extend it.
func (d *Daemon) keep(offer witness.Offer) error {
	next := offer.Sealed
	id, err := sessionOf(strings.TrimPrefix(next.Origin, record.OriginPrefix))
	if err != nil || id.Origin() != next.Origin || next.Size < 1 {
		return refuse("that is not a checkpoint of a session's chain")
	}
	return d.amend(id, func(r *witness.Record) error {
		switch held := r.Sealed; {
		case next.Checkpoint == held.Checkpoint:
			return nil
		case next.Size > held.Size && offer.Old != held.Size:
			return &witness.Error{Code: witness.CodeSize, Size: held.Size, Message: fmt.Sprintf("the Clerk holds %d lines", held.Size)}
		case next.Size <= held.Size || next.Extends(held.Checkpoint, offer.Proof) != nil:
			return &witness.Error{Code: witness.CodeConflict, Size: held.Size,
				Message: fmt.Sprintf("the chain of %s does not begin with the %d lines that the Clerk witnessed", id, held.Size)}
		}
		r.Sealed, r.Kept = next, d.Now().UTC()
		return nil
	})
}

func (d *Daemon) records(prefix string) (all []witness.Record, err error) {
	names, err := os.ReadDir(d.Path(stateDir, sessionsDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, name := range names {
		if id, ok := home.ParseRef(strings.Replace(name.Name(), ".", ":", 1)); ok && session.Matches(id, prefix) {
			r, err := d.record(id)
			if err != nil {
				return nil, err
			}
			all = append(all, r)
		}
	}
	return all, nil
}
