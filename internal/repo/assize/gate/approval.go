package gate

import (
	"fmt"
	"slices"
	"strings"

	"bailiff/internal/repo"
	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/assize/forge"
	"bailiff/internal/repo/ledger"
	"bailiff/record"
)

// approval needs someone who wrote none of the branch to have accepted the
// change that it would make: in the ledger, or on its pull request.
func (b *branch) approval() error {
	if len(b.changed) == 0 {
		return nil
	}
	d := docket.Read(b.merged, b.trunk.Config, b.trunk.Now)
	authors, err := b.authors()
	if err != nil {
		return err
	}
	found, err := b.submissions(d)
	if err != nil {
		return err
	}
	for _, a := range found.works {
		authors[a.Principal] = true
	}
	accepted, block := found.judged.Standing(func(principal string) bool { return !authors[principal] })
	onForge, err := b.forgeApproves()
	switch {
	case err != nil:
		return err
	case block != nil:
		b.refuse(Approval, "%s blocks it, citing: %s", block.Principal, block.Says.Criterion)
	case accepted || onForge:
	default:
		b.refuse(Approval, "%s", b.unapproved(found))
	}
	if len(found.works) == 0 {
		return nil
	}
	return b.instructed(d, found.works[len(found.works)-1])
}

// unapproved says what a branch lacks.
func (b *branch) unapproved(found submissions) string {
	approved := slices.IndexFunc(b.reviews, func(r forge.Review) bool { return r.Approves })
	switch {
	case len(found.judged.Reviews)+len(found.judged.Approvals) > 0:
		return "only its own authors have approved it: it needs someone who wrote none of it"
	case found.current:
		return "nobody has approved it: someone who wrote none of it runs `bailiff ledger review accept`, or approves its pull request"
	case approved >= 0:
		return fmt.Sprintf("the branch has changed since %s approved %.12s: it needs approving again",
			b.reviews[approved].Login, b.reviews[approved].Commit)
	case found.earlier != nil:
		return fmt.Sprintf("the branch has changed since %.12s was submitted: submit and review it again", found.earlier.Says.Commit)
	}
	return "nobody has approved it: have its pull request approved (the gate reads that with --pull), " +
		"or its author runs `bailiff ledger submit` and someone else `bailiff ledger review accept`"
}

// authors returns the names and addresses on the branch's commits.
func (b *branch) authors() (map[string]bool, error) {
	written, err := b.repo.List("log", "--no-merges", "--full-history", "--no-show-signature", "-z", "--format=%an%x00%ae",
		b.Trunk+".."+b.Head, "--", ".", ":(exclude)"+charter.Dir)
	authors := map[string]bool{}
	for _, name := range written {
		authors[strings.ToLower(name)] = true
	}
	return authors, err
}

// submissions are what the ledger has on a branch.
type submissions struct {
	works   []*docket.Attempt // of its commits, or of the change that it makes
	judged  docket.Attempt    // the reviews and approvals of that change, under whichever of those
	current bool              // that change has been put forward
	earlier *docket.Attempt   // the latest work of another change
}

func (b *branch) submissions(d *docket.Docket) (found submissions, err error) {
	commits, err := b.repo.Git("rev-list", b.Trunk+".."+b.Head, "--")
	if err != nil {
		return found, err
	}
	for _, a := range d.Works() {
		// After a rebase, the commit that was put forward is no longer on the branch, but its entry is.
		onBranch := strings.Contains(commits, a.Says.Commit)
		if !onBranch && b.trunk.Ledger.Has(a.Hash) {
			continue
		}
		judged, same, err := b.judgements(a)
		if err != nil {
			return found, err
		}
		if onBranch || same {
			found.works = append(found.works, a)
		}
		if !same {
			found.earlier = a
		}
		found.current = found.current || same
		found.judged.Reviews = append(found.judged.Reviews, judged.Reviews...)
		found.judged.Approvals = append(found.judged.Approvals, judged.Approvals...)
	}
	slices.SortStableFunc(found.judged.Reviews, func(x, y ledger.Of[ledger.Review]) int { return x.Time.Compare(y.Time) })
	return found, nil
}

// judgements returns an attempt's reviews and approvals, if it is of the change that the branch makes.
func (b *branch) judgements(a *docket.Attempt) (judged docket.Attempt, same bool, err error) {
	if b.repo.Has(a.Says.Commit) {
		same, err = b.mergesAlike(a.Says.Commit)
		if same {
			judged = *a
		}
		return judged, same, err
	}
	// A fresh clone lacks a commit that was rebased away, so each judge's own digest of it must do.
	change, err := Change(b.repo, b.Trunk, b.Tree)
	judged.Reviews = slices.DeleteFunc(slices.Clone(a.Reviews), func(r ledger.Of[ledger.Review]) bool { return r.Says.Change != change })
	judged.Approvals = slices.DeleteFunc(slices.Clone(a.Approvals), func(e *ledger.Entry) bool {
		return ledger.Get[ledger.Approval](b.merged, e.Hash).Says.Change != change
	})
	return judged, len(judged.Reviews)+len(judged.Approvals) > 0, err
}

// forgeApproves reports whether the pull request has an approval of this change. A request for changes refuses it.
func (b *branch) forgeApproves() (approved bool, err error) {
	for _, review := range b.reviews {
		switch {
		case !review.Approves:
			b.refuse(Approval, "%s has asked for changes on the pull request", review.Login)
		case !approved && b.repo.Has(review.Commit):
			if approved, err = b.mergesAlike(review.Commit); err != nil {
				return false, err
			}
		}
	}
	return approved, nil
}

// mergesAlike reports whether a commit would bring trunk exactly what the head
// would. An entry that approves is itself a later commit, so that leaves out the ledger.
func (b *branch) mergesAlike(commit string) (bool, error) {
	id, conflicts, err := b.repo.Merge(b.Trunk, commit)
	if err != nil || len(conflicts) > 0 || id == b.Tree {
		return id == b.Tree, err
	}
	tree, err := b.repo.Tree(id)
	return !slices.ContainsFunc(tree.Changed(b.after), func(path string) bool { return !ledger.Holds(path) }), err
}

// Change is the digest of the diff between two trees, without the ledger. It
// covers each changed line and the three around it, but not where in the file they are.
func Change(r *repo.Repo, from, to string) (record.Hash, error) {
	diff, err := r.Output("-c", "core.quotePath=true", "-c", "diff.suppressBlankEmpty=false",
		"diff-tree", "--patch", "--unified=3", "--text", "--no-renames", "--indent-heuristic", from, to, "--", ".", ":(exclude)"+ledger.Dir+"/*.jsonl")
	var kept []byte
	for line := range strings.Lines(diff) {
		switch {
		case strings.HasPrefix(line, "@@"):
			kept = append(kept, "@@\n"...)
		case !strings.HasPrefix(line, "index "):
			kept = append(kept, line...)
		}
	}
	return record.Sum(kept), err
}

// ChangeOf is the [Change] that a commit makes since it left trunk. It is zero if this clone cannot tell.
func ChangeOf(r *repo.Repo, trunk, commit string) record.Hash {
	tips, _ := r.Git("for-each-ref", "--format=%(objectname)", "refs/heads/"+trunk, "refs/remotes/*/"+trunk)
	base, err := r.Git(append([]string{"merge-base", commit}, strings.Fields(tips)...)...)
	if err != nil {
		return record.Hash{}
	}
	change, err := Change(r, base, commit)
	if err != nil {
		return record.Hash{}
	}
	return change
}

// instructed refuses work under an instruction that no longer authorises it.
func (b *branch) instructed(d *docket.Docket, a *docket.Attempt) error {
	if a.Says.Instruction == (record.Hash{}) {
		return nil
	}
	item := d.Items[slices.IndexFunc(d.Items, func(i *docket.Item) bool { return i.Hash == a.Says.Instruction })]
	if item.Withdrawn != nil {
		b.refuse(Approval, "its instruction, %s, was withdrawn", item.ID())
	} else if strings.HasPrefix(item.Says.Source, charter.InstructionsDir+"/") {
		text, err := b.repo.File(b.Tree, item.Says.Source)
		if err == nil && charter.TextHash(text) != item.Says.SHA256 {
			b.refuse(Approval, "its instruction, %s, was edited after it was signed", item.Says.Source)
		}
		return err
	}
	return nil
}
