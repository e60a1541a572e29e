package store

import (
	"fmt"
	"strconv"
)

// Figures spells what a reader of the ledger needs of a verdict. The head ties
// them to the episodes behind it.
func (e *Evaluation) Figures() map[string]string {
	number := func(f float64) string { return strconv.FormatFloat(f, 'f', 4, 64) }
	v := e.Result
	figures := map[string]string{
		"id": e.ID, "head": e.Head, "world": e.World.Name, "world_version": e.World.Version,
		"sandbox": e.Sittings[len(e.Sittings)-1].Sandbox.Engine, "uncommitted_changes": strconv.FormatBool(v.Dirty),
		"episodes_per_agent": strconv.Itoa(v.Arms[0].Episodes),
	}
	for i, arm := range v.Arms {
		prefix := fmt.Sprintf("%c_", 'a'+i)
		figures[prefix+"name"], figures[prefix+"digest"], figures[prefix+"mean_utility"] = arm.Name, arm.Digest, number(arm.Mean)
		figures[prefix+"failures"] = strconv.Itoa(arm.Episodes - arm.Endings[Terminal] - arm.Endings[Truncated])
	}
	if v.Pilot != nil {
		figures["episodes_per_arm"] = strconv.Itoa(v.PerArm)
		figures["needed_seconds"], figures["budget_seconds"] = number(v.NeededSeconds), number(v.BudgetSeconds)
	}
	if v.Comparison != nil {
		figures["wealth"], figures["against"] = number(v.Wealth), number(v.Against)
	}
	return figures
}
