package sitting

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"bailiff/internal/repo"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/assize/gate"
	"bailiff/internal/repo/ledger"
	"bailiff/internal/repo/lend"
	"bailiff/internal/repo/pins"
)

var errRefused = errors.New("the gate refuses")

// branchOf is the branch that holds an item's latest attempt.
func branchOf(item *docket.Item) string { return "assize/" + item.ID() }

// proposed returns a commit, on top of the record, of what merging an item's latest
// attempt would give, conflict markers and all. With no attempt it is the record.
func (s *sitting) proposed(item *docket.Item) (string, error) {
	if s.rulings[item] == nil {
		return s.tip, nil
	}
	tree, _, err := s.repo.Merge(s.tip, item.Last().Says.Commit) // not the ruling's tree: the record may have grown since
	if err != nil {
		return "", err
	}
	return s.repo.Record(tree, ledger.Builder, item.Says.Title, s.tip)
}

// pin runs trunk's pins and the branch's on the two together.
func (s *sitting) pin(item *docket.Item) error {
	work := item.Last().Says
	commit, err := s.proposed(item)
	if err != nil {
		return err
	}
	dir := filepath.Join(s.scratch, "pins")
	if err := s.repo.Checkout(commit, dir); err != nil {
		return err
	}
	entry := ledger.Pins{Commit: work.Commit, Subject: work.Subject, Base: s.base}
	if entry.Forecasts, err = gate.Committed(s.repo, s.docket.Ledger, work.Commit, work.Subject); err != nil {
		return err
	}
	if entry.Detail, err = s.redPins(dir); err != nil {
		return err
	}
	entry.Green = entry.Detail == ""
	first, _, _ := strings.Cut(entry.Detail, "\n")
	s.say("%s: %s", work.Subject, map[bool]string{true: "the pins are green", false: "the pins are red: " + first}[entry.Green])
	return s.enter(ledger.Resolver, entry)
}

// redPins says what is wrong with the pins in a checkout, or returns "".
func (s *sitting) redPins(dir string) (string, error) {
	r, err := repo.Open(s.ctx, dir)
	if err != nil {
		return "", err
	}
	file, err := pins.Load(dir)
	if err == nil && len(file.Pins) == 0 {
		err = pins.ErrNone
	}
	if err != nil {
		return err.Error(), s.ctx.Err()
	}
	loan, err := s.loan()
	if err != nil {
		return "", err
	}
	// The gate has seen that these pins take nothing from trunk's, or that the operator allows it.
	report, err := pins.Run(s.ctx, r, pins.Suite{Pins: file.Pins}, pins.Options{All: true, Loan: loan, Env: s.env})
	if err != nil || report.Green {
		return "", err
	}
	red := report.Red()
	for _, pin := range report.Pins {
		if pin.Output != "" {
			red += "\n\n" + pin.Output
		}
	}
	return red, nil
}

// loan is what the operator's work tree lends to the sitting's, by trunk's `link`.
func (s *sitting) loan() (*lend.Loan, error) {
	file, _ := pins.At(s.repo, s.tip) // pins that cannot be read are red in any case
	return cmp.Or(file, &pins.File{}).Loan(s.ctx, s.repo)
}

// merge lands an attempt that is green and accepted.
func (s *sitting) merge(item *docket.Item) error {
	head, err := s.repo.Record(s.rulings[item].Tree, ledger.Resolver, "Merge: "+item.Says.Title, s.tip, item.Last().Says.Commit)
	if err != nil {
		return err
	}
	switch {
	case s.forge != nil:
		err = s.mergePull(item, head)
	case s.config.Remote != "":
		// If trunk has moved, the next step runs the pins again on what it has become.
		if err = s.push(head); err != nil && s.trunkMoved() {
			return nil
		}
	default:
		if err = s.admit(s.tip, head); err == nil {
			err = s.advance(head)
		}
	}
	if errors.Is(err, errRefused) {
		return s.setAside(item, "%v", err)
	}
	return err
}

func (s *sitting) trunkMoved() bool {
	now, err := s.fetch(s.config.Trunk)
	return err == nil && now != s.upstream
}

// setAside leaves an item for a later sitting.
func (s *sitting) setAside(item *docket.Item, format string, args ...any) error {
	s.aside[item.Last().Says.Subject] = true
	s.note("%s: %s", item.ID(), fmt.Sprintf(format, args...))
	return nil
}

// landed returns a merge for each attempt that has reached trunk without one, whoever merged it.
func (s *sitting) landed() (entries []ledger.Body, err error) {
	for _, item := range s.docket.Items {
		if last := item.Last(); item.Open() && last != nil && s.repo.Contains(s.tip, last.Says.Commit) {
			entry, err := s.merged(item)
			if err != nil {
				return nil, err
			}
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

func (s *sitting) merged(item *docket.Item) (ledger.Merge, error) {
	work := item.Last()
	paths, err := s.repo.List("diff-tree", "-r", "--name-only", "--no-commit-id", "--root", "-z", work.Says.Commit)
	s.Merged = append(s.Merged, item.Says.Title)
	s.say("%s: merged %q", work.Says.Subject, item.Says.Title)
	return ledger.Merge{Work: work.Hash, Class: s.config.Class(paths)}, err
}
