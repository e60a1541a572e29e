package evidence

import (
	"fmt"
	"strings"

	"bailiff/internal/sys/home"
)

// List shows findings to the agent: the claim, the evidence, and the command to run again.
func List(found []Judged) string {
	var b strings.Builder
	for _, j := range found {
		fmt.Fprintf(&b, "- You wrote “%s”, but %s.", j.Quote, j.Why)
		if j.Again != "" && j.Act.Check() && !strings.Contains(j.Again, "…") {
			fmt.Fprintf(&b, " To check: %s", j.Again)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

// HowToDispute tells the agent what to do about a finding that is mistaken.
func HowToDispute(h home.Home) string {
	return "If the statement was right, run: " + h.AgentCommand() + " dispute 'why it was right'"
}
