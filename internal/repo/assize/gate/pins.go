package gate

import (
	"errors"
	"slices"

	"bailiff/internal/repo"
	"bailiff/internal/repo/ledger"
	"bailiff/internal/repo/pins"
	"bailiff/record"
)

// pins refuses a branch that takes from trunk's pins. Whether the rest are green is for a run of them to say.
func (b *branch) pins() error {
	if b.before[pins.FileName] == b.after[pins.FileName] {
		return nil
	}
	was, _ := pins.At(b.repo, b.Trunk)
	if was == nil { // pins that cannot be read guard nothing, and the branch may be mending them
		return nil
	}
	now, err := pins.At(b.repo, b.Tree)
	if err != nil {
		b.refuse(BrokenPins, "%v", err)
		return nil
	}
	losses := pins.Compare(was, now, func(name string) (string, error) {
		text, err := b.repo.File(b.Tree, name)
		if text == nil {
			err = errors.Join(err, errors.New(name+" is gone"))
		}
		return string(text), err
	})
	if len(losses) > 0 && !b.amended(losses.Digest()) {
		b.refuse(Pins, "it removes or weakens pins (%s), %s", losses, howToAmend(losses.Digest()))
	}
	return nil
}

// Amended reports whether the work tree's ledger, or trunk's, has an amendment for a digest, by a key that trunk lets sign one.
func Amended(r *repo.Repo, trunk string, digest record.Hash) bool {
	trusted, err := LedgerAt(r, trunk)
	if err != nil {
		return false
	}
	amendments := ledger.All[ledger.Amendment](trusted)
	if own, err := ledger.Open(r.Root); err == nil {
		amendments = append(amendments, ledger.All[ledger.Amendment](own)...)
	}
	return slices.ContainsFunc(amendments, func(a ledger.Of[ledger.Amendment]) bool {
		return a.Says.Digest == digest && empowers(trusted, a.Entry)
	})
}
