package docket

import (
	"slices"

	"bailiff/internal/repo/ledger"
)

// findingsAtOnce is how much text one draft is asked to cover, in bytes. The rest waits for the next.
const findingsAtOnce = 30 << 10

// Undrafted returns what audits and the reviews of merged work have left to
// do, and no draft has yet put to the operator. last is the latest entry that they come from.
func (d *Docket) Undrafted() (findings []string, last *ledger.Entry) {
	size := 0
	for _, e := range d.Ledger.Entries {
		left := d.leftBy(e)
		switch {
		case len(left) == 0:
		case slices.ContainsFunc(d.turns[e.ID()], func(t *Turn) bool { return t.Says.Role == ledger.Vizier && t.Product != nil }):
			findings, last, size = nil, nil, 0 // its draft served all that came before
		case size < findingsAtOnce:
			findings, last = append(findings, left...), e
			for _, text := range left {
				size += len(text)
			}
		}
	}
	return findings, last
}

func (d *Docket) leftBy(e *ledger.Entry) (findings []string) {
	switch e.Kind {
	case "audit":
		return ledger.Get[ledger.Audit](d.Ledger, e.Hash).Says.Findings
	case "merge":
		for _, review := range d.byWork[ledger.Get[ledger.Merge](d.Ledger, e.Hash).Says.Work].Reviews {
			if review.Says.Verdict == ledger.Obligations {
				findings = append(findings, review.Says.Findings...)
			}
		}
	}
	return findings
}
