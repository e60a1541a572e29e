package auditcmd

import (
	"bailiff/internal/audit"
	"bailiff/internal/sys/plain"
)

// shownRisks is how many of each list are shown without --all.
const shownRisks = 5

// risks shows what Bailiff would have done with no rules at all.
func (p printer) risks(r *audit.Result) {
	p.riskList("Bailiff would have stopped "+plain.Count(len(r.WouldStop), "call")+" that could not be undone:", r.WouldStop)
	p.riskList("Bailiff would have saved what "+plain.Count(len(r.WouldSave), "call")+" threw away, for `bailiff undo`:", r.WouldSave)
}

func (p printer) riskList(title string, all []audit.Risk) {
	if len(all) == 0 {
		return
	}
	p.Printf("\n%s\n", title)
	listed := shown(p, all, shownRisks)
	for _, risk := range listed {
		p.Printf("  %s\n    in %s (%s:%d)\n", risk.What, p.path(risk.Project), p.path(risk.File), risk.Line)
	}
	p.more(len(all)-len(listed), "earlier call")
}
