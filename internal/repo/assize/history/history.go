// Package history finds, in git, what people did to a sitting's work without
// entering it in the ledger. Each such act is a repair: the loop needed a person.
package history

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"bailiff/internal/repo"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/ledger"
)

// merge is an item that a sitting built, and that reached trunk.
type merge struct {
	item    *docket.Item
	attempt *docket.Attempt
	change  commit
}

// Repairs returns those that trunk's history shows and the ledger lacks.
func Repairs(r *repo.Repo, d *docket.Docket) ([]docket.Repaired, error) {
	trunk := d.Config.TrunkRef()
	merges, err := mergesOf(r, d)
	if err != nil || len(merges) == 0 || !r.Has(trunk) {
		return nil, err
	}
	byPeople, err := touching(r, trunk, merges)
	if err != nil {
		return nil, err
	}
	dropped, err := droppedFrom(r, trunk)
	if err != nil {
		return nil, err
	}
	var found []docket.Repaired
	for _, m := range merges {
		note := func(act string, when time.Time, format string, args ...any) {
			if !d.HasRepair(m.item, act) {
				repair := ledger.Repair{Act: act, Subject: m.item.ID(), Reason: fmt.Sprintf(format, args...)}
				found = append(found, docket.Repaired{Time: when, Repair: repair})
			}
		}
		title := m.item.Says.Title
		if !d.Cleared(m.attempt) {
			note(docket.HandMerge, m.item.Merged.Time, "%q was merged by hand before it was green and accepted", title)
		}
		if strings.Contains(dropped, m.change.id) && !r.Keeps(trunk, m.change.id) {
			note(docket.Reset, d.Now, "%s was moved back from over %q", d.Config.Trunk, title)
		}
		i := slices.IndexFunc(byPeople, func(c commit) bool { return m.undoneBy(r, c, d.Config.Expiry.Duration) })
		if i >= 0 {
			note(docket.Undo, byPeople[i].time, "commit %.12s undoes or rewrites %q", byPeople[i].id, title)
		}
	}
	return found, nil
}

func mergesOf(r *repo.Repo, d *docket.Docket) (merges []merge, err error) {
	var ids []string
	for _, item := range d.Items {
		for _, a := range item.Attempts {
			if a.Merged != nil && a.By == ledger.Builder {
				merges = append(merges, merge{item: item, attempt: a})
				ids = append(ids, a.Says.Commit)
			}
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	commits, err := log(r, ids, "--no-walk", "--ignore-missing") // after a squash, a fresh clone lacks the commit
	for i := range merges {
		merges[i].change.id = ids[i]
		if at := slices.IndexFunc(commits, func(c commit) bool { return c.id == ids[i] }); at >= 0 {
			merges[i].change = commits[at]
		}
	}
	return merges, err
}

// touching returns, oldest first, the commits that people have made on trunk to the files of the merges, since the first was built.
func touching(r *repo.Repo, trunk string, merges []merge) ([]commit, error) {
	var paths []string
	first := merges[0].attempt.Time
	for _, m := range merges {
		paths = append(paths, m.change.paths...)
		if m.attempt.Time.Before(first) {
			first = m.attempt.Time
		}
	}
	if len(paths) == 0 {
		return nil, nil
	}
	slices.Sort(paths)
	const clockSlack = 24 * time.Hour
	commits, err := log(r, append([]string{trunk, "--"}, slices.Compact(paths)...),
		"--reverse", "--no-merges", "--full-history", "--full-diff", "--since="+first.Add(-clockSlack).Format(time.RFC3339))
	return slices.DeleteFunc(commits, func(c commit) bool { return strings.HasSuffix(c.author, repo.RoleDomain) }), err
}

// droppedFrom lists the commits that this clone has seen on trunk, and that are there no longer.
func droppedFrom(r *repo.Repo, trunk string) (string, error) {
	seen, err := r.Git("rev-list", "--walk-reflogs", trunk, "--")
	if err != nil || seen == "" {
		return "", err
	}
	return r.Fed(append(strings.Fields(seen), "^"+trunk), "rev-list", "--stdin")
}

// undoneBy reports whether a commit takes back at least half of the merge's lines.
// Long afterwards that is ordinary development, unless the commit calls itself a revert.
func (m merge) undoneBy(r *repo.Repo, c commit, soon time.Duration) bool {
	if c.time.After(m.item.Merged.Time.Add(soon)) && !strings.HasPrefix(strings.ToLower(c.subject), "revert") {
		return false
	}
	all, takenBack := 0, 0
	for line, made := range m.change.lines {
		all += max(made, -made)
		takenBack += max(min(made, -c.lines[line]), min(-made, c.lines[line]), 0)
	}
	if takenBack == 0 || 2*takenBack < all {
		return false
	}
	// The lines may only look alike, or the commit may be one that the builder started from.
	return !r.Keeps(c.id, m.change.id) && !r.Contains(m.change.id, c.id)
}
