package gate

import (
	"slices"
	"strings"

	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/ledger"
	"bailiff/record"
)

// approval needs someone who wrote none of the branch to have accepted exactly
// what it would merge. The entry that says so is itself a later commit, so
// "exactly" leaves out the ledger.
func (b *branch) approval() error {
	if len(b.changed) == 0 {
		return nil
	}
	span := b.Trunk + ".." + b.Head
	commits, err := b.repo.Git("rev-list", span, "--")
	if err != nil {
		return err
	}
	written, err := b.repo.List("log", "--no-merges", "--full-history", "--no-show-signature", "-z", "--format=%an%x00%ae", span, "--", ".", ":(exclude)"+charter.Dir)
	if err != nil {
		return err
	}
	authors := map[string]bool{}
	for _, name := range written {
		authors[strings.ToLower(name)] = true
	}
	d := docket.Read(b.merged, b.trunk.Config, b.trunk.Now)
	onBranch := strings.Fields(commits)
	works := slices.DeleteFunc(slices.Clone(d.Works()), func(a *docket.Attempt) bool { return !slices.Contains(onBranch, a.Says.Commit) })
	for _, a := range works {
		authors[a.Principal] = true
	}
	if len(works) == 0 {
		b.refuse(Approval, "nobody has put this head forward: its author runs `bailiff ledger submit`, and someone else `bailiff ledger review`")
		return nil
	}
	// The latest submission is the one that counts, and an earlier one's block stands if it is of the same content.
	latest := works[len(works)-1]
	if same, err := b.merges(latest); err != nil {
		return err
	} else if !same {
		b.refuse(Approval, "the branch has changed since %.12s was submitted: submit and review it again", latest.Says.Commit)
		return nil
	}
	whole := docket.Attempt{}
	for _, a := range works {
		if same, err := b.merges(a); err != nil {
			return err
		} else if same {
			whole.Reviews, whole.Approvals = append(whole.Reviews, a.Reviews...), append(whole.Approvals, a.Approvals...)
		}
	}
	slices.SortStableFunc(whole.Reviews, func(a, b ledger.Of[ledger.Review]) int { return a.Time.Compare(b.Time) })
	switch accepted, block := whole.Standing(func(principal string) bool { return !authors[principal] }); {
	case block != nil:
		b.refuse(Approval, "%s blocks it, citing: %s", block.Principal, block.Says.Criterion)
	case !accepted && len(whole.Reviews)+len(whole.Approvals) > 0:
		b.refuse(Approval, "only its own authors have approved %.12s: it needs someone who wrote none of it", latest.Says.Commit)
	case !accepted:
		b.refuse(Approval, "nobody has approved %.12s", latest.Says.Commit)
	}
	return b.instructed(d, latest)
}

// merges reports whether an attempt would bring trunk exactly what the head would.
func (b *branch) merges(a *docket.Attempt) (bool, error) {
	id, conflicts, err := b.repo.Merge(b.Trunk, a.Says.Commit)
	if err != nil || len(conflicts) > 0 || id == b.Tree {
		return id == b.Tree, err
	}
	tree, err := b.repo.Tree(id)
	return !slices.ContainsFunc(tree.Changed(b.after), func(path string) bool { return !ledger.Holds(path) }), err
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
