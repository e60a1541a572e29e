// Package gate decides whether a branch may be merged. Its rules come from
// trunk, and the branch is read only as data: nothing in it is run.
package gate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"bailiff/internal/repo"
	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/assize/docket"
	"bailiff/internal/repo/ledger"
	"bailiff/internal/sys/plain"
	"bailiff/record"
)

// The rules.
const (
	Conflict   = "conflict"
	Prefix     = "prefix"
	Ledger     = "ledger"
	Keys       = "keys"
	Trusted    = "trusted"
	AppendOnly = "append-only"
	Approval   = "approval"
)

// clockSlack is how far ahead of the gate's clock an entry may be dated. Later
// entries are dated after it, so one from the far future would drag them all along.
const clockSlack = 24 * time.Hour

// Refusal is one broken rule.
type Refusal struct {
	Rule   string `json:"rule"`
	Detail string `json:"detail"`
}

// Ruling is the gate's answer.
type Ruling struct {
	OK       bool      `json:"ok"`
	Trunk    string    `json:"trunk"`
	Head     string    `json:"head"`
	Refusals []Refusal `json:"refusals"`
	// Digest names the branch's change to trusted paths, for an amendment.
	Digest record.Hash `json:"digest,omitzero"`
	// Checkers is how many of the two have accepted the ledger.
	Checkers  int      `json:"checkers"`
	Conflicts []string `json:"-"`
	Tree      string   `json:"-"` // what the merge would give

	merged *ledger.Ledger
}

func (r *Ruling) refuse(rule, format string, args ...any) {
	r.OK, r.Refusals = false, append(r.Refusals, Refusal{rule, fmt.Sprintf(format, args...)})
}

// Under joins the details of the refusals under the given rules, or under all.
func (r *Ruling) Under(rules ...string) string {
	var details []string
	for _, refusal := range r.Refusals {
		if len(rules) == 0 || slices.Contains(rules, refusal.Rule) {
			details = append(details, refusal.Detail)
		}
	}
	return strings.Join(details, "; ")
}

// Confirm adds the second checker's word, where Python is there to give it.
func (r *Ruling) Confirm(ctx context.Context) {
	if r.merged == nil {
		return
	}
	if err := r.merged.Confirm(ctx); err == nil {
		r.Checkers++
	} else if !errors.Is(err, ledger.ErrNoPython) {
		r.refuse(Ledger, "%v", err)
	}
}

// LedgerAt reads and verifies a commit's ledger.
func LedgerAt(r *repo.Repo, commit string) (*ledger.Ledger, error) {
	files, err := r.Folder(commit, ledger.Dir)
	if err != nil {
		return nil, err
	} else if len(files) == 0 {
		return nil, fmt.Errorf("commit %.12s has no ledger: run `bailiff ledger init` and commit %s to trunk", commit, charter.Dir)
	}
	l, err := ledger.Check(files)
	if err != nil {
		return nil, fmt.Errorf("the ledger at commit %.12s does not verify: %w", commit, err)
	}
	return l, nil
}

// hearing is one branch before the gate.
type hearing struct {
	*Ruling
	repo          *repo.Repo
	trunk         *docket.Docket
	before, after repo.Tree
	changed       []string // without the ledger's files and the signed instructions
}

// Judge rules on merging the commit head into the commit trunk. It judges what
// the merge would give, so a branch need not keep up with trunk's ledger.
func Judge(r *repo.Repo, trunk, head string, now time.Time) (*Ruling, error) {
	config, err := charter.At(r, trunk)
	if err != nil {
		return nil, fmt.Errorf("on trunk: %w", err)
	}
	l, err := LedgerAt(r, trunk)
	if err != nil {
		return nil, err
	}
	return JudgeBy(r, docket.Read(l, config, now), trunk, head)
}

// JudgeBy is Judge for a caller that has already read trunk's docket.
func JudgeBy(r *repo.Repo, d *docket.Docket, trunk, head string) (_ *Ruling, err error) {
	h := &hearing{Ruling: &Ruling{OK: true, Trunk: trunk, Head: head, Refusals: []Refusal{}}, repo: r, trunk: d}
	if h.Tree, h.Conflicts, err = r.Merge(trunk, head); err != nil {
		return nil, err
	} else if len(h.Conflicts) > 0 {
		h.refuse(Conflict, "the branch conflicts with trunk in %s", some(h.Conflicts))
		return h.Ruling, nil
	}
	if h.before, err = r.Tree(trunk); err != nil {
		return nil, err
	}
	if h.after, err = r.Tree(h.Tree); err != nil {
		return nil, err
	}
	for _, rule := range []func() error{h.ledger, h.changes, h.keys, h.trusted, h.appendOnly, h.approval} {
		if err := rule(); err != nil || h.merged == nil {
			return h.Ruling, err
		}
	}
	return h.Ruling, nil
}

func some(paths []string) string {
	if len(paths) > 5 {
		return fmt.Sprintf("%s and %s", strings.Join(paths[:5], ", "), plain.Count(len(paths)-5, "other"))
	}
	return strings.Join(paths, ", ")
}

func (h *hearing) ledger() error {
	if !slices.ContainsFunc(h.before.Changed(h.after), func(path string) bool { return strings.HasPrefix(path, ledger.Dir) }) {
		h.merged, h.Checkers = h.trunk.Ledger, 1
		return nil
	}
	files, err := h.repo.Folder(h.Tree, ledger.Dir)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(h.trunk.Ledger.Files)) {
		if ledger.IsFile(name) && !bytes.HasPrefix(files[name], h.trunk.Ledger.Files[name]) {
			h.refuse(Prefix, "the branch removes or rewrites entries that trunk has in %s", name)
		}
	}
	if h.merged, err = ledger.Check(files); err != nil {
		h.refuse(Ledger, "the ledger would not verify: %v", err)
		return nil
	}
	h.Checkers = 1
	return nil
}

// changes finds what the branch changes, beyond adding to the record.
func (h *hearing) changes() error {
	h.changed = slices.DeleteFunc(h.before.Changed(h.after), ledger.Holds)
	texts, err := h.repo.Read(h.after.Where(func(path string) bool {
		return strings.HasPrefix(path, charter.InstructionsDir+"/") && h.before[path] != h.after[path]
	}))
	for _, e := range ledger.All[ledger.Instruction](h.merged) {
		if text, ok := texts[e.Says.Source]; ok && charter.TextHash(text) == e.Says.SHA256 {
			h.changed = slices.DeleteFunc(h.changed, func(path string) bool { return path == e.Says.Source })
		}
	}
	return err
}

// keys holds new entries to trunk's keys as they are now, whatever their anchor.
func (h *hearing) keys() error {
	for _, e := range h.merged.Entries {
		if h.trunk.Ledger.Has(e.Hash) {
			continue
		}
		switch key, _ := h.trunk.Ledger.Key(e.By); {
		case e.Time.After(h.trunk.Now.Add(clockSlack)):
			h.refuse(Ledger, "entry %s is dated in the future", e.ID())
		case e.File == ledger.KeyFile && len(h.changed) > 0:
			h.refuse(Keys, "keys are declared on trunk, or on a branch that changes nothing else")
		case key.Pubkey != e.Pubkey || key.Principal != e.Principal || !key.Can(e.Kind):
			h.refuse(Keys, "entry %s is signed by %s, which trunk does not now let sign a %s", e.ID(), e.By, e.Kind)
		default:
			continue
		}
		break
	}
	return nil
}

func (h *hearing) trusted() error {
	guarded := slices.Concat(h.trunk.Config.Trusted, h.trunk.Frozen())
	paths := slices.DeleteFunc(slices.Clone(h.changed), func(path string) bool { return !guarded.Match(path) })
	if len(paths) == 0 {
		return nil
	}
	// The digest has the old content too, so that an amendment cannot be used again to turn the clock back.
	among := func(path string) bool { _, found := slices.BinarySearch(paths, path); return found }
	before, after := h.before.Where(among).Digest(), h.after.Where(among).Digest()
	h.Digest = record.Sum(append(before[:], after[:]...))
	if !slices.ContainsFunc(ledger.All[ledger.Amendment](h.merged), func(a ledger.Of[ledger.Amendment]) bool { return a.Says.Digest == h.Digest }) {
		h.refuse(Trusted, "it changes trusted or frozen paths (%s), which the operator allows with `bailiff ledger amend %s --measurement WHAT --reason WHY`", some(paths), h.Digest)
	}
	return nil
}

// appendOnly looks at every commit, and at a merge against each of its parents.
func (h *hearing) appendOnly() error {
	if len(h.trunk.Config.AppendOnly) == 0 {
		return nil
	}
	lines, err := h.repo.List("log", "--diff-merges=separate", "--root", "--numstat", "--no-renames", "--no-textconv", "--minimal", "--no-show-signature", "-z", "--format=%h", h.Trunk+".."+h.Head, "--")
	commit, named := "", map[string]bool{}
	for _, line := range lines {
		fields := strings.SplitN(strings.TrimPrefix(line, "\n"), "\t", 3) // added, removed, path
		if len(fields) < 3 {
			commit = fields[0]
		} else if path := fields[2]; fields[1] != "0" && h.trunk.Config.AppendOnly.Match(path) && !named[path] {
			named[path] = true
			h.refuse(AppendOnly, "commit %s removes or changes lines of %s, which may only grow", commit, path)
		}
	}
	return err
}
