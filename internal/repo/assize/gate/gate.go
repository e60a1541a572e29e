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
	"bailiff/internal/repo/assize/forge"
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
	Pins       = "pins"
	BrokenPins = "pins-file"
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

// branch is one branch before the gate.
type branch struct {
	*Ruling
	repo          *repo.Repo
	trunk         *docket.Docket
	reviews       []forge.Review // on its pull request
	before, after repo.Tree
	changed       []string // without the ledger's files and the signed instructions
}

// Judge rules on merging the commit head into the commit trunk. It judges what
// the merge would give, so a branch need not keep up with trunk's ledger.
// The reviews are those on its pull request, if it has one.
func Judge(r *repo.Repo, trunk, head string, now time.Time, reviews ...forge.Review) (*Ruling, error) {
	config, err := charter.At(r, trunk)
	if err != nil {
		return nil, fmt.Errorf("on trunk: %w", err)
	}
	l, err := LedgerAt(r, trunk)
	if err != nil {
		return nil, err
	}
	return JudgeBy(r, docket.Read(l, config, now), trunk, head, reviews...)
}

// JudgeBy is Judge for a caller that has already read trunk's docket.
func JudgeBy(r *repo.Repo, d *docket.Docket, trunk, head string, reviews ...forge.Review) (_ *Ruling, err error) {
	b := &branch{Ruling: &Ruling{OK: true, Trunk: trunk, Head: head, Refusals: []Refusal{}}, repo: r, trunk: d, reviews: reviews}
	if b.Tree, b.Conflicts, err = r.Merge(trunk, head); err != nil {
		return nil, err
	} else if len(b.Conflicts) > 0 {
		b.refuse(Conflict, "the branch conflicts with trunk in %s", some(b.Conflicts))
		return b.Ruling, nil
	}
	if b.before, err = r.Tree(trunk); err != nil {
		return nil, err
	}
	if b.after, err = r.Tree(b.Tree); err != nil {
		return nil, err
	}
	for _, rule := range []func() error{b.ledger, b.changes, b.keys, b.trusted, b.pins, b.appendOnly, b.approval} {
		if err := rule(); err != nil || b.merged == nil {
			return b.Ruling, err
		}
	}
	return b.Ruling, nil
}

func some(paths []string) string {
	if len(paths) > 5 {
		return fmt.Sprintf("%s and %s", strings.Join(paths[:5], ", "), plain.Count(len(paths)-5, "other"))
	}
	return strings.Join(paths, ", ")
}

func (b *branch) ledger() error {
	if !slices.ContainsFunc(b.before.Changed(b.after), func(path string) bool { return strings.HasPrefix(path, ledger.Dir) }) {
		b.merged, b.Checkers = b.trunk.Ledger, 1
		return nil
	}
	files, err := b.repo.Folder(b.Tree, ledger.Dir)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(b.trunk.Ledger.Files)) {
		if ledger.IsFile(name) && !bytes.HasPrefix(files[name], b.trunk.Ledger.Files[name]) {
			b.refuse(Prefix, "the branch removes or rewrites entries that trunk has in %s", name)
		}
	}
	if b.merged, err = ledger.Check(files); err != nil {
		b.refuse(Ledger, "the ledger would not verify: %v", err)
		return nil
	}
	b.Checkers = 1
	return nil
}

// changes finds what the branch changes, beyond adding to the record.
func (b *branch) changes() error {
	b.changed = slices.DeleteFunc(b.before.Changed(b.after), ledger.Holds)
	texts, err := b.repo.Read(b.after.Where(func(path string) bool {
		return strings.HasPrefix(path, charter.InstructionsDir+"/") && b.before[path] != b.after[path]
	}))
	for _, e := range ledger.All[ledger.Instruction](b.merged) {
		if text, ok := texts[e.Says.Source]; ok && charter.TextHash(text) == e.Says.SHA256 {
			b.changed = slices.DeleteFunc(b.changed, func(path string) bool { return path == e.Says.Source })
		}
	}
	return err
}

// keys holds new entries to trunk's keys as they are now, whatever their anchor.
func (b *branch) keys() error {
	for _, e := range b.merged.Entries {
		if b.trunk.Ledger.Has(e.Hash) {
			continue
		}
		switch {
		case e.Time.After(b.trunk.Now.Add(clockSlack)):
			b.refuse(Ledger, "entry %s is dated in the future", e.ID())
		case e.File == ledger.KeyFile && len(b.changed) > 0:
			b.refuse(Keys, "keys are declared on trunk, or on a branch that changes nothing else")
		case !empowers(b.trunk.Ledger, e):
			b.refuse(Keys, "entry %s is signed by %s, which trunk does not now let sign a %s", e.ID(), e.By, e.Kind)
		default:
			continue
		}
		break
	}
	return nil
}

// empowers reports whether trunk, as it is now, lets an entry's signer sign it.
func empowers(trunk *ledger.Ledger, e *ledger.Entry) bool {
	key, _ := trunk.Key(e.By)
	return key.Pubkey == e.Pubkey && key.Principal == e.Principal && key.Can(e.Kind)
}

func (b *branch) trusted() error {
	guarded := slices.Concat(b.trunk.Config.Trusted, b.trunk.Frozen())
	paths := slices.DeleteFunc(slices.Clone(b.changed), func(path string) bool { return !guarded.Match(path) })
	if len(paths) == 0 {
		return nil
	}
	// The digest has the old content too, so that an amendment cannot be used again to turn the clock back.
	among := func(path string) bool { _, found := slices.BinarySearch(paths, path); return found }
	before, after := b.before.Where(among).Digest(), b.after.Where(among).Digest()
	b.Digest = record.Sum(append(before[:], after[:]...))
	if !b.amended(b.Digest) {
		b.refuse(Trusted, "it changes trusted or frozen paths (%s), %s", some(paths), howToAmend(b.Digest))
	}
	return nil
}

func (b *branch) amended(digest record.Hash) bool {
	return slices.ContainsFunc(ledger.All[ledger.Amendment](b.merged), func(a ledger.Of[ledger.Amendment]) bool { return a.Says.Digest == digest })
}

func howToAmend(digest record.Hash) string {
	return fmt.Sprintf("which the operator allows with `bailiff ledger amend %s --measurement WHAT --reason WHY`", digest)
}

// appendOnly looks at every commit, and at a merge against each of its parents.
func (b *branch) appendOnly() error {
	if len(b.trunk.Config.AppendOnly) == 0 {
		return nil
	}
	lines, err := b.repo.List("log", "--diff-merges=separate", "--root", "--numstat", "--no-renames", "--no-textconv",
		"--minimal", "--no-show-signature", "-z", "--format=%h", b.Trunk+".."+b.Head, "--")
	commit, named := "", map[string]bool{}
	for _, line := range lines {
		fields := strings.SplitN(strings.TrimPrefix(line, "\n"), "\t", 3) // added, removed, path
		if len(fields) < 3 {
			commit = fields[0]
		} else if path := fields[2]; fields[1] != "0" && b.trunk.Config.AppendOnly.Match(path) && !named[path] {
			named[path] = true
			b.refuse(AppendOnly, "commit %s removes or changes lines of %s, which may only grow", commit, path)
		}
	}
	return err
}
