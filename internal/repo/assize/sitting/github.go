package sitting

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bailiff/internal/repo"
	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/assize/forge"
	"bailiff/internal/repo/ledger"
)

// enterIssues makes the ledger's instructions follow the labelled issues.
func (s *sitting) enterIssues() (err error) {
	if s.issues, err = s.forge.Issues(s.ctx); err != nil {
		return fmt.Errorf("reading the issues of %s: %w", s.config.GitHub.Repository, err)
	}
	is := func(item *docket.Item, issue forge.Issue) bool {
		return item.Says.Source == issue.Source && item.Says.SHA256 == charter.TextHash([]byte(issue.Text))
	}
	var entries []ledger.Body
	for _, item := range s.docket.Items {
		number := forge.Number(item.Says.Source)
		stands := slices.ContainsFunc(s.issues, func(issue forge.Issue) bool { return is(item, issue) || issue.Number == number && issue.Void != "" })
		if number == 0 || !item.Open() || stands {
			continue
		}
		// Merging a pull request closes its issue.
		if pull, err := s.forge.Pull(s.ctx, branchOf(item)); err != nil {
			return err
		} else if pull == nil || !pull.Merged || item.Last() == nil {
			entries = append(entries, ledger.Withdrawal{Instruction: item.Hash, Reason: "the issue was closed, unlabelled or signed anew"})
		} else if err := s.enterMerge(item, pull); err != nil {
			return err
		}
	}
	for _, issue := range s.issues {
		if issue.Void != "" {
			s.note("issue #%d authorises nothing, because %s: read it, then remove its label and add it again", issue.Number, issue.Void)
		} else if !slices.ContainsFunc(s.docket.Items, func(item *docket.Item) bool { return is(item, issue) }) {
			entries = append(entries, ledger.Instruction{
				Title: charter.Title(issue.Text), Source: issue.Source, SHA256: charter.TextHash([]byte(issue.Text)),
			})
		}
	}
	return s.enter(ledger.Docket, entries...)
}

func (s *sitting) enterMerge(item *docket.Item, pull *forge.Pull) error {
	if err := s.enterPush(item, pull); err != nil {
		return err
	}
	entry, err := s.merged(item)
	if err != nil {
		return err
	}
	return s.enter(ledger.Resolver, entry)
}

// mergePull takes an accepted attempt one step through its pull request. head is the attempt with the record.
func (s *sitting) mergePull(item *docket.Item, head string) error {
	pull, err := s.forge.Pull(s.ctx, branchOf(item))
	switch {
	case err != nil:
		return err
	case pull == nil:
		return s.offer(item, head, nil)
	case pull.Merged:
		return s.enterMerge(item, pull)
	case pull.Closed:
		reason := fmt.Sprintf("pull request #%d was closed unmerged", pull.Number)
		return s.enter(ledger.Docket, ledger.Repair{Act: docket.Close, Reason: reason, Subject: item.ID()},
			ledger.Withdrawal{Instruction: item.Hash, Reason: reason})
	}
	if pull.Head, err = s.fetch(branchOf(item)); err != nil {
		return err
	}
	if s.pushedByAnother(pull) {
		s.aside[item.Last().Says.Subject] = true
		s.note("%s: someone else has pushed to pull request #%d, so it is theirs to merge or close", item.ID(), pull.Number)
		return s.enterPush(item, pull)
	}
	queue, err := s.forge.Queue(s.ctx, pull)
	switch {
	case err != nil:
		return err
	case queue.Queued: // the queue itself tests it with trunk, and a push would take it out
		return s.setAside(item, inQueue, pull.Number)
	case queue.Removed.After(item.Last().Time):
		return s.redOnForge(item, fmt.Sprintf("pull request #%d was taken out of the merge queue: %s", pull.Number, queue.Why))
	}
	// Its checks must have run on this attempt, with trunk as it now is.
	work := item.Last()
	if !s.repo.Contains(pull.Head, work.Says.Commit) || !s.repo.Contains(pull.Head, s.upstream) {
		return s.offer(item, head, pull)
	}
	failed, green, err := s.forge.Checks(s.ctx, pull.Head)
	switch {
	case err != nil:
		return err
	case len(failed) > 0:
		return s.redOnForge(item, fmt.Sprintf("on pull request #%d, these checks failed: %s", pull.Number, strings.Join(failed, ", ")))
	case !green:
		return s.setAside(item, "pull request #%d waits for its checks; a later sitting merges it", pull.Number)
	}
	return s.land(item, pull, queue)
}

const inQueue = "pull request #%d is in the merge queue; a later sitting enters its merge"

// redOnForge sends an attempt back to the builder.
func (s *sitting) redOnForge(item *docket.Item, why string) error {
	work := item.Last().Says
	s.say("%s: %s", work.Subject, why)
	return s.enter(ledger.Resolver, ledger.Pins{Commit: work.Commit, Subject: work.Subject, Base: s.base, Detail: why})
}

// pushedByAnother reports whether a pull request's head is no commit of a sitting's, all of which this clone has.
func (s *sitting) pushedByAnother(pull *forge.Pull) bool {
	author, _ := s.repo.Git("log", "-1", "--no-show-signature", "--format=%ae", pull.Head, "--")
	return !strings.HasSuffix(author, repo.RoleDomain)
}

// examinePull enters a push to the pull request of an item that has been merged without the sitting.
func (s *sitting) examinePull(item *docket.Item) error {
	if s.forge == nil {
		return nil
	}
	pull, err := s.forge.Pull(s.ctx, branchOf(item))
	if pull == nil {
		return err
	}
	return s.enterPush(item, pull)
}

// enterPush enters, once, the repair of a person who has pushed to a pull request.
func (s *sitting) enterPush(item *docket.Item, pull *forge.Pull) error {
	if !s.pushedByAnother(pull) || s.docket.HasRepair(item, docket.Push) {
		return nil
	}
	return s.enter(ledger.Docket, ledger.Repair{
		Act: docket.Push, Subject: item.ID(), Reason: fmt.Sprintf("someone pushed to pull request #%d", pull.Number),
	})
}

// land merges a green pull request, if its issue still authorises it.
func (s *sitting) land(item *docket.Item, pull *forge.Pull, queue forge.Queue) (err error) {
	if s.issues, err = s.forge.Issues(s.ctx); err != nil {
		return err
	}
	if _, void := s.text(item); void != "" {
		return nil // the next step asks the operator
	}
	if err := s.admit(s.upstream, pull.Head); err != nil {
		return err
	}
	if queue.Required {
		refusal, err := s.forge.Enqueue(s.ctx, pull, queue)
		if err != nil {
			return err
		}
		return s.setAside(item, "%s", cmp.Or(refusal, fmt.Sprintf(inQueue, pull.Number)))
	}
	if refusal, err := s.forge.Merge(s.ctx, pull); err != nil {
		return err
	} else if refusal != "" {
		return s.setAside(item, "%s", refusal)
	}
	return s.enterMerge(item, pull)
}

// offer pushes head, and opens a pull request for it unless there is one.
func (s *sitting) offer(item *docket.Item, head string, pull *forge.Pull) error {
	if err := s.admit(s.upstream, head); err != nil {
		return err
	}
	ref := "refs/heads/" + branchOf(item)
	force := "--force" // a sitting may have been killed between its push and its pull request
	if pull != nil {
		force = "--force-with-lease=" + ref + ":" + pull.Head
	}
	if _, err := s.repo.Git("push", "--quiet", force, s.config.Remote, head+":"+ref); err != nil {
		return err
	}
	if pull == nil {
		// The summary is a model's words. In a code block, GitHub finds no mentions or closing keywords in it.
		body := "    " + strings.ReplaceAll(strings.ReplaceAll(item.Last().Says.Summary, "\r", ""), "\n", "\n    ")
		if issue := forge.Number(item.Says.Source); issue != 0 {
			body += fmt.Sprintf("\n\nCloses #%d", issue)
		}
		number, err := s.forge.Open(s.ctx, branchOf(item), s.config.Trunk, item.Says.Title, body)
		if err != nil {
			return err
		}
		pull = &forge.Pull{Number: number}
	}
	s.say("%s: pushed to pull request #%d", item.Last().Says.Subject, pull.Number)
	return s.setAside(item, "pull request #%d waits for its checks; a later sitting merges it", pull.Number)
}
