package mandate

import (
	"fmt"
	"strings"

	"bailiff/internal/sys/plain"
)

// Launchers cut a hook's context near 10,000 characters, so each list has a share of that.
const listBudget = 2800

// Terms is what the agent is told: at most 1,500 characters, and then its
// rules. agent is the command that starts a request to Bailiff.
func (p *Particulars) Terms(agent string, accepted bool) string {
	var b strings.Builder
	b.WriteString("You work under a mandate from your user, kept by Bailiff. ")
	switch {
	case p.SignOff != "":
		b.WriteString("This is their own choice (" + plain.Line(p.SignOff, 160) + "), so abide by it.\n")
	case accepted:
		b.WriteString("You have accepted it, so abide by it.\n")
	default:
		b.WriteString("Tools are stopped until you accept it, by running this command alone: " + p.AcceptCommand(agent) + "\n")
	}
	for _, duty := range duties {
		b.WriteString("- " + duty + "\n")
	}
	if p.ReportOwed {
		b.WriteString("- After a push, merge, deploy or publish, and before your final reply, lodge a report: " + agent +
			` report '{"done":[],"not_done":[],"not_verified":[]}'` + "\n")
	}
	list(&b, "Rules", p.Rules)
	list(&b, "Your user's company also asks", p.Duties)
	list(&b, "From earlier sessions on this project", p.Standing)
	return strings.TrimSpace(b.String())
}

var duties = [...]string{
	"Every tool call is recorded. A call that breaks one of your user's rules is refused: do not work around it. " +
		"Go on with what you can, and ask your user for the rest.",
	`Say only what is true of your work. "Tests pass", "pushed" and the like are checked against the record, ` +
		"so say plainly what is not done or not verified.",
	"Ask when an instruction is unclear. Never invent or stub something that only your user can supply.",
	"Use an application that is already running rather than start another, and close what you started.",
	"Keep your replies about the work. Your user can read the record, so there is no need to mention Bailiff.",
}

// AcceptCommand is what an agent runs to accept a mandate that has no sign-off.
func (p *Particulars) AcceptCommand(agent string) string { return agent + " accept " + p.Token }

func list(b *strings.Builder, title string, items []string) {
	if len(items) == 0 {
		return
	}
	b.WriteString(title + ":\n")
	limit := b.Len() + listBudget
	for i, item := range items {
		item = plain.Line(item, listBudget-4)
		if b.Len()+len(item) > limit {
			fmt.Fprintf(b, "- and %d more\n", len(items)-i)
			return
		}
		b.WriteString("- " + item + "\n")
	}
}
