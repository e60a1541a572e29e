package docket

import (
	"math"
	"slices"

	"bailiff/internal/repo/assize/charter"
	"bailiff/internal/repo/assize/tally"
	"bailiff/internal/repo/ledger"
	"bailiff/record"
)

// Entrants returns the models that may take a role now. An auditor must be unlike the latest builder and reviewer.
func (d *Docket) Entrants(role string) []string {
	entrants := slices.Clone(d.Config.Models[role])
	if role != ledger.Auditor {
		return entrants
	}
	latest := map[string]string{}
	for _, draw := range ledger.All[ledger.Draw](d.Ledger) {
		latest[draw.Says.Role] = draw.Says.Model
	}
	return slices.DeleteFunc(entrants, func(model string) bool { return model == latest[ledger.Builder] || model == latest[ledger.Reviewer] })
}

// Elect draws a model for a role that has entrants. The same ledger and seed give the same model.
func (d *Docket) Elect(role, subject string, seed int64) ledger.Draw {
	draw := ledger.Draw{Role: role, Subject: subject, Method: d.Config.Election, Seed: seed, Entrants: d.Entrants(role)}
	records, losses := make([]tally.Rate, len(draw.Entrants)), make([]float64, len(draw.Entrants))
	round, turnLosses, answers := 1, d.turnLosses(), d.answers()
	for _, past := range ledger.All[ledger.Draw](d.Ledger) {
		if past.Says.Role != role {
			continue
		}
		round++
		i := slices.Index(draw.Entrants, past.Says.Model)
		if i < 0 {
			continue
		}
		if won, known := d.won(d.inFile[past.File], answers); known {
			records[i].Add(won)
		}
		if j := slices.Index(past.Says.Entrants, past.Says.Model); j >= 0 && j < len(past.Says.PPM) && past.Says.PPM[j] > 0 {
			losses[i] += tally.Weighted(turnLosses[past.File], float64(past.Says.PPM[j])/1e6)
		}
	}
	elected := tally.Thompson(seed, records)
	if draw.Method == charter.EXP3 {
		probabilities, _ := tally.EXP3(losses, round)
		for _, p := range probabilities {
			draw.PPM = append(draw.PPM, int64(math.Round(p*1e6)))
		}
		elected = tally.Sample(seed, probabilities)
	}
	draw.Model = draw.Entrants[elected]
	return draw
}

// won reports whether what a turn made was accepted the first time it was judged.
func (d *Docket) won(turn *Turn, answers map[string]*ledger.Entry) (won, known bool) {
	if turn.Product == nil {
		return false, turn.Failed != nil
	}
	switch product := turn.Product; product.Kind {
	case "work":
		a := d.byWork[product.Hash]
		if len(a.Reviews) > 0 {
			return a.Reviews[0].Says.Verdict != ledger.Block, true
		}
		pins := d.pinsOn(a, record.Hash{})
		return false, pins != nil && !pins.Says.Green
	case "review": // it loses if the operator overruled its block
		review := ledger.Get[ledger.Review](d.Ledger, product.Hash).Says
		return review.Verdict != ledger.Block || len(d.byWork[review.Work].Approvals) == 0, true
	case "draft":
		answer := answers[product.ID()]
		return answer != nil && answer.Kind == "instruction", answer != nil
	}
	return true, turn.Product.Kind == "audit"
}
