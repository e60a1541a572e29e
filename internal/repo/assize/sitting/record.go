package sitting

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/assize/gate"
	"bailiff/internal/repo/ledger"
)

// read takes in whatever trunk has gained, and reads the state afresh.
func (s *sitting) read() (err error) {
	if err := s.sync(); err != nil {
		return err
	}
	l, err := gate.LedgerAt(s.repo, s.tip)
	if err != nil {
		return err
	}
	if s.config, err = charter.At(s.repo, s.tip); err != nil {
		return err
	}
	s.docket, s.rulings = docket.Read(l, s.config, l.Now(s.Now())), map[*docket.Item]*gate.Ruling{}
	if s.files, err = s.repo.Tree(s.tip); err != nil {
		return err
	}
	s.base = s.files.Where(func(path string) bool { return !strings.HasPrefix(path, charter.Dir+"/") }).Digest()
	s.texts, err = s.repo.Folder(s.tip, charter.InstructionsDir)
	return err
}

func (s *sitting) trunkRef() string { return "refs/heads/" + s.config.Trunk }

// fetch returns the commit of a branch of the remote's.
func (s *sitting) fetch(branch string) (string, error) {
	ref := "refs/remotes/" + s.config.Remote + "/" + branch
	refspec := "+refs/heads/" + branch + ":" + ref
	_, err := s.repo.Git("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", s.config.Remote, refspec)
	if err != nil {
		return "", err
	}
	return s.repo.Commit(ref)
}

// sync merges trunk into the record.
func (s *sitting) sync() (err error) {
	if s.config.Remote != "" {
		s.upstream, err = s.fetch(s.config.Trunk)
	} else {
		s.upstream, err = s.repo.Commit(s.trunkRef())
	}
	if err != nil {
		return fmt.Errorf("finding trunk: %w", err)
	}
	s.tip = s.repo.Resolve(charter.RecordRef)
	switch {
	case s.tip == s.upstream, s.tip != "" && s.repo.Contains(s.tip, s.upstream):
		return nil
	case s.tip == "" || s.repo.Contains(s.upstream, s.tip):
		return s.advance(s.upstream)
	}
	tree, conflicts, err := s.repo.Merge(s.upstream, s.tip)
	if err != nil {
		return err
	} else if len(conflicts) > 0 {
		return fmt.Errorf("%s conflicts with work that sittings have merged, in %s\nhint: run `git merge %s` on %[1]s, and settle it",
			s.config.Trunk, strings.Join(conflicts, ", "), charter.RecordBranch)
	}
	return s.commit(tree, "Merge "+s.config.Trunk+" into the record", s.upstream, s.tip)
}

// commit adds a commit to the record.
func (s *sitting) commit(tree, message string, parents ...string) error {
	commit, err := s.repo.Record(tree, ledger.Resolver, message, parents...)
	if err != nil {
		return err
	}
	return s.advance(commit)
}

func (s *sitting) advance(commit string) error {
	err := s.move(charter.RecordRef, s.tip, commit)
	if err == nil {
		s.tip = commit
	}
	return err
}

// move moves a branch that is still where it was, and that no work tree has checked out.
func (s *sitting) move(ref, from, to string) error {
	if busy, err := s.checkedOut(ref); err != nil || busy {
		return cmp.Or(err, fmt.Errorf("%s is checked out, and a sitting changes no work tree: switch to another branch",
			strings.TrimPrefix(ref, "refs/heads/")))
	}
	_, err := s.repo.Git("update-ref", "-m", "sitting", ref, to, from)
	return err
}

func (s *sitting) checkedOut(ref string) (bool, error) {
	lines, err := s.repo.List("worktree", "list", "--porcelain", "-z")
	return slices.Contains(lines, "branch "+ref), err
}

// enter commits entries to the record, in a file of their own.
func (s *sitting) enter(role string, entries ...ledger.Body) error {
	_, err := s.append(s.docket.Ledger.NewChain(), role, entries...)
	return err
}

// append signs entries onto a chain and commits it. It returns the last.
func (s *sitting) append(chain *ledger.Chain, role string, entries ...ledger.Body) (last *ledger.Entry, err error) {
	var kinds []string
	for _, body := range entries {
		if last, err = chain.Append(s.signers[role], s.Now(), body); err != nil {
			return nil, err
		}
		kinds = append(kinds, body.Kind())
	}
	if last == nil {
		return nil, nil
	}
	tree, err := s.repo.With(s.tip, ledger.Dir+"/"+chain.Name, chain.Bytes())
	if err != nil {
		return nil, err
	}
	return last, s.commit(tree, fmt.Sprintf("Enter the %s's %s", role, strings.Join(slices.Compact(kinds), ", ")), s.tip)
}

// publish hands the record to trunk, where that touches no work tree.
func (s *sitting) publish() error {
	if s.tip == s.upstream || s.forge != nil { // on GitHub it goes with the next pull request
		return nil
	}
	if s.config.Remote != "" {
		return s.push(s.tip)
	}
	if busy, err := s.checkedOut(s.trunkRef()); err != nil || busy {
		s.note("%s is checked out, so it was left alone: `git merge %s` takes the sitting's work and entries", s.config.Trunk, charter.RecordBranch)
		return err
	}
	return s.move(s.trunkRef(), s.upstream, s.tip)
}

// push moves the remote's trunk forward to a commit that passes the gate.
func (s *sitting) push(commit string) error {
	if err := s.admit(s.upstream, commit); err != nil {
		return err
	}
	_, err := s.repo.Git("push", "--quiet", s.config.Remote, commit+":"+s.trunkRef())
	return err
}

// admit puts a head to the whole gate, with both checkers.
func (s *sitting) admit(trunk, head string) error {
	ruling, err := gate.Judge(s.repo, trunk, head, s.Now())
	if err != nil {
		return err
	}
	ruling.Confirm(s.ctx)
	if !ruling.OK {
		err = fmt.Errorf("%w %.12s: %s", errRefused, head, ruling.Under())
	}
	return err
}
