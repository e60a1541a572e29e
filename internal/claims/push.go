package claims

import (
	"slices"

	"bailiff/internal/claims/evidence"
	"bailiff/internal/shell"
	"bailiff/internal/sys/git"
)

// unmetByPush judges each branch that a push sends.
func (d *disk) unmetByPush(l *evidence.Ledger, need evidence.Need) string {
	at := slices.IndexFunc(d.Effects.Publishes, func(p shell.Publish) bool { return p.Act == shell.Push && p.Command == need.Act })
	repo, found := git.Find(d.Abs(need.Root))
	if at < 0 || !found || len(d.Effects.Publishes[at].Updates) == 0 {
		return d.unmetByHead(l, need)
	}
	push := d.Effects.Publishes[at]
	for _, update := range push.Updates {
		why := ""
		tip := repo.Resolve("refs/heads/" + update.Source)
		switch {
		case update.Source == "": // deleting a branch sends no files
		case update.Source == "HEAD", update.Source == "@", update.Source == repo.Branch(), d.movesBranch(need, update):
			why = d.unmetByHead(l, need)
		case tip != "" && tip == repo.Resolve("refs/remotes/"+push.Remote+"/"+update.Branch): // the remote has it already
		default:
			why = d.unmetByRevision(l, need, update.Source)
		}
		if why != "" {
			return why
		}
	}
	return ""
}

// movesBranch reports whether the call makes the branch, or goes to it, before the push. Then its files will be the work tree's.
func (d *disk) movesBranch(need evidence.Need, update shell.RefUpdate) bool {
	return slices.ContainsFunc(d.Effects.Git, func(g shell.GitAct) bool { return g.Command < need.Act && g.Branch == update.Source })
}

// unmetByHead judges a push of the branch that is checked out.
func (d *disk) unmetByHead(l *evidence.Ledger, need evidence.Need) string {
	why := l.Unmet(need)
	commits := slices.ContainsFunc(d.Effects.Git, func(g shell.GitAct) bool { return g.Command < need.Act })
	if why == "" || need.Changes() || commits {
		return why
	}
	// A push sends commits, whatever has been edited since.
	head, err := d.Tree().Commit(d.Abs(need.Root), "HEAD")
	if err == nil && l.Unmet(d.on(head, need)) == "" {
		return ""
	}
	return why
}

// unmetByRevision judges a push of another branch or commit, by that one's own files.
func (d *disk) unmetByRevision(l *evidence.Ledger, need evidence.Need, revision string) string {
	sent, err := d.Tree().Commit(d.Abs(need.Root), revision)
	if err != nil {
		return d.unmetByHead(l, need) // the call may be about to make it from HEAD
	}
	if need.Precedes() && !need.Changes() {
		here, err := d.Look(d.Abs(need.Root))
		if apart := d.between(here.ID, sent, need.Root); err == nil && apart.known && len(apart.edits) == 0 {
			return ""
		}
	}
	// What the call itself runs or edits is in the work tree, and tells nothing of these files.
	if l.Unmet(d.on(sent, evidence.Need{Command: need.Command, Root: need.Root, Expand: need.Expand, Apart: true})) == "" {
		return ""
	}
	return "it has not passed on the files of " + revision + ", which is not what is checked out here"
}
