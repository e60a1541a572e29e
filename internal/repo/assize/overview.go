// Package assize governs a repository that agents work in. Each package below
// it is one part, and each part is useful alone:
//
//	pins     checks proven able to fail
//	lend     installed packages, for the copies that checks and agents work in
//	ledger   the signed log, and its checker
//	gate     whether a branch may be merged
//	docket   what the ledger says is owed, and what it all cost
//	history  the repairs that only git's history shows
//	sitting  the runs that do what is owed; forge is its side of GitHub
//	charter  a repository's settings and constitution
//	tally    the arithmetic; repo is git's plumbing
//
// This package reads them all at once, for a page or a report.
package assize

import (
	"context"
	"errors"
	"maps"
	"time"

	"bailiff/internal/repo"
	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/assize/history"
	"bailiff/internal/repo/ledger"
	"bailiff/internal/repo/pins"
)

// Overview is a repository's assize, as plain data.
type Overview struct {
	Root   string         `json:"root"`
	Pins   []pins.Result  `json:"pins"`            // each one's last verdict on this machine
	Report *docket.Report `json:"report,omitzero"` // nil if the repository has no ledger
}

// Read returns the overview of the repository that holds dir. It runs no check
// and changes nothing. With an error it still returns the part it could read.
func Read(ctx context.Context, dir string, now time.Time) (Overview, error) {
	r, err := repo.Open(ctx, dir)
	if err != nil {
		return Overview{}, err
	}
	o := Overview{Root: r.Root}
	d, err := Docket(r, now)
	if err == nil {
		o.Report = d.Report(time.Time{})
	} else if errors.Is(err, ledger.ErrMissing) {
		err = nil
	}
	file, unread := pins.Load(r.Root)
	if unread == nil {
		o.Pins = file.Last(r.Root)
	}
	return o, errors.Join(err, unread)
}

// Docket reads the work tree's ledger, with whatever sittings have entered since it last took their work.
func Docket(r *repo.Repo, now time.Time) (*docket.Docket, error) {
	config, err := charter.Load(r.Root)
	if err != nil {
		return nil, err
	}
	l, err := ledger.Open(r.Root)
	if err != nil {
		return nil, err
	}
	if record := r.Resolve(charter.RecordRef); record != "" && !r.Contains("HEAD", record) {
		files, err := r.Folder(record, ledger.Dir)
		if err != nil {
			return nil, err
		}
		maps.DeleteFunc(files, func(name string, theirs []byte) bool { return len(theirs) <= len(l.Files[name]) })
		maps.Copy(l.Files, files)
		if l, err = ledger.Check(l.Files); err != nil {
			return nil, errors.Join(errors.New("the ledger does not verify with what is on "+charter.RecordBranch), err)
		}
	}
	d := docket.Read(l, config, now)
	d.ByHand, err = history.Repairs(r, d)
	return d, err
}
