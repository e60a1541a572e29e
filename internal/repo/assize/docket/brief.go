package docket

import (
	"errors"
	"slices"
	"time"

	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/ledger"
)

// queue returns the open items in the order to take them: every instruction,
// and then the brief's next item, which has been next since the time given.
func (d *Docket) queue() (open []*Item, since time.Time) {
	var next *Item
	for _, item := range d.Items {
		switch brief := charter.OfBrief(item.Says); {
		case !brief && item.Open():
			open = append(open, item)
		case !brief || next != nil:
		case item.Open():
			next = item
		default:
			moves := d.moves(item.ID(), item)
			since = moves[len(moves)-1]
		}
	}
	if next != nil {
		open = append(open, next)
	}
	return open, since
}

// ofBrief reports whether an entry signs or withdraws an item of the brief.
func (d *Docket) ofBrief(e *ledger.Entry) bool {
	id := e.ID()
	if e.Kind == "withdrawal" {
		id = ledger.Short(ledger.Get[ledger.Withdrawal](d.Ledger, e.Hash).Says.Instruction)
	}
	return d.byID[id] != nil && charter.OfBrief(d.byID[id].Says)
}

// Rebrief returns the entries that make this text the brief, and a function
// that writes their files. An item that is merged, going by its heading, stays
// done. From the first open item that differs, the old are withdrawn and the new signed.
func (d *Docket) Rebrief(brief string) (entries []ledger.Body, write func(root string) error, err error) {
	texts, err := charter.SplitBrief(brief)
	if err != nil {
		return nil, nil, err
	}
	var open []*Item
	for _, item := range d.Items {
		switch {
		case !charter.OfBrief(item.Says):
		case item.Merged != nil:
			texts = slices.DeleteFunc(texts, func(text string) bool { return charter.Title(text) == item.Says.Title })
		case item.Open():
			open = append(open, item)
		}
	}
	for len(open) > 0 && len(texts) > 0 && open[0].Says.SHA256 == charter.TextHash([]byte(texts[0])) {
		open, texts = open[1:], texts[1:]
	}
	for _, item := range open {
		entries = append(entries, ledger.Withdrawal{Instruction: item.Hash, Reason: "the brief was signed anew"})
	}
	var writes []func(string) error
	for _, text := range texts {
		entry, write, err := charter.InstructBrief(text)
		if err != nil {
			return nil, nil, err
		}
		entries, writes = append(entries, entry), append(writes, write)
	}
	if len(entries) == 0 {
		return nil, nil, errors.New("every item of that brief is already signed or merged")
	}
	return entries, func(root string) (err error) {
		for _, write := range writes {
			err = errors.Join(err, write(root))
		}
		return err
	}, nil
}
