package matters

import (
	"context"
	"slices"
	"time"

	"bailiff/internal/team/court/law"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/procedure"
	"bailiff/record"
)

// checkPaper checks what the procedure cannot: a paper's proofs, and its quotations of the law.
func (d Docket) checkPaper(ctx context.Context, tx store.Tx, f *file, move procedure.Move) error {
	if move.Paper == nil {
		return nil
	}
	papers := []*procedure.Paper{move.Paper}
	if filing := move.Paper.Filing; filing != nil && filing.Account != nil {
		papers = append(papers, filing.Account)
	}
	for _, p := range papers {
		if err := d.checkEvidence(ctx, tx, f, p.Evidence); err != nil {
			return err
		}
		proved := p.ProvedLines()
		for _, seq := range p.Cited() {
			if _, ok := proved[seq]; !ok && move.Act != procedure.Decide { // a judgment cites what the parties proved
				return courtapi.Invalid("line %d is cited and not proved", seq)
			}
		}
		if err := checkLaw(ctx, tx, p.Law); err != nil {
			return err
		}
	}
	return nil
}

func (d Docket) checkEvidence(ctx context.Context, tx store.Tx, f *file, bundle *record.Bundle) error {
	if bundle == nil {
		return nil
	}
	keys, err := d.c.Keys(ctx, tx)
	if err != nil {
		return err
	}
	checkpoint, _, err := bundle.Verify(keys.All...)
	if err != nil {
		return courtapi.Invalid("the evidence does not prove: %v", err)
	} else if checkpoint.Origin != record.OriginPrefix+f.Session {
		return courtapi.Invalid("the evidence is not from the session that the matter is about")
	}
	sealer, err := d.c.Roll.AgentIn(ctx, tx, f.account, bundle.Seal.Receipt.Leaf.Agent)
	if err != nil {
		return err
	}
	respondent, err := d.c.Roll.AgentByID(ctx, tx, f.respondent)
	if err == nil && sealer.Machine != respondent.Machine {
		return courtapi.Invalid("the evidence was not sealed on the respondent's machine")
	}
	return err
}

func checkLaw(ctx context.Context, tx store.Tx, quoted []procedure.Quotation) error {
	if len(quoted) == 0 {
		return nil
	}
	book, err := law.Load(ctx, tx)
	if err != nil {
		return err
	}
	for _, q := range quoted {
		if !slices.ContainsFunc(book, func(i law.Instrument) bool {
			text, ok := i.Section(q.Section)
			return i.ID == q.Instrument && i.Version == q.Version && i.SHA256 == q.SHA256 && ok && text == q.Text
		}) {
			return courtapi.Invalid("the quotation of %.40s %.20s is not the law as the Court holds it", q.Instrument, q.Section)
		}
	}
	return nil
}

// provisions are the sections that each kind of pleading relies on.
var provisions = []struct {
	acts       []procedure.Act
	instrument string
	section    string
}{
	{[]procedure.Act{procedure.File}, "constitution", "2.1"},
	{[]procedure.Act{procedure.File, procedure.Decide}, "dealings", "1"},
	{[]procedure.Act{procedure.File}, "procedure", "2"},
	{[]procedure.Act{procedure.Account, procedure.Defend, procedure.SetAside, procedure.Reply, procedure.Answer}, "procedure", "3"},
	{[]procedure.Act{procedure.SetAside}, "procedure", "4"},
	{[]procedure.Act{procedure.Decide}, "constitution", "4"},
	{[]procedure.Act{procedure.Decide}, "dealings", "2"},
	{[]procedure.Act{procedure.Decide}, "procedure", "5"},
	{[]procedure.Act{procedure.Appeal, procedure.Respond}, "procedure", "6"},
	{[]procedure.Act{procedure.Confirm, procedure.Dispute}, "dealings", "4"},
}

// Law quotes what a pleading relies on, as it stood at a time. A section that the book lacks is left out.
func Law(book law.Book, act procedure.Act, at time.Time) (quoted []procedure.Quotation) {
	for _, p := range provisions {
		if q, err := book.Quote(p.instrument, p.section, at); err == nil && slices.Contains(p.acts, act) {
			quoted = append(quoted, procedure.Quotation{Instrument: q.ID, Version: q.Version, Section: q.Section, SHA256: q.SHA256, Text: q.Text})
		}
	}
	return quoted
}
