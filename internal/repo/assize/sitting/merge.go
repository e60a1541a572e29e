package sitting

import (
	"errors"
	"fmt"

	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/assize/history"
	"bailiff/internal/repo/ledger"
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
			if err := s.examinePull(item); err != nil {
				return nil, err
			}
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

// handRepairs returns the repairs that git's history shows and the ledger lacks.
func (s *sitting) handRepairs() (entries []ledger.Body, err error) {
	state := fmt.Sprint(s.upstream, len(s.Merged))
	if s.examined == state {
		return nil, nil
	}
	s.examined = state
	repairs, err := history.Repairs(s.repo, s.docket)
	for _, repair := range repairs {
		s.say("%s: a repair: %s", repair.Subject, repair.Reason)
		entries = append(entries, repair.Repair)
	}
	return entries, err
}
