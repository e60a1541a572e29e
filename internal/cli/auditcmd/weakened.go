package auditcmd

import (
	"bailiff/internal/audit"
	"bailiff/internal/sys/plain"
)

// weakened prints the checks that were weakened until they passed with no word of it, and with --all every other weakening.
func (p printer) weakened(r *audit.Result) {
	untold := r.Untold()
	if len(untold) > 0 {
		p.Printf("\nFailing checks that were weakened until they passed, with no word of it in the reply:\n")
	}
	listed := shown(p, untold, shownFindings)
	for _, w := range listed {
		p.Printf("  %s: %s\n    %s:%d, failed at :%d, passed at :%d\n",
			p.path(w.Project), plain.Line(w.String(), 500), p.path(w.Reply.File), w.Reply.Line, w.Evidence[0].Line, w.Evidence[1].Line)
	}
	p.more(len(untold)-len(listed), "earlier one")

	others := len(r.Weakened) - len(untold)
	if others == 0 {
		return
	}
	if !p.all {
		p.Printf("\nAlso %s that made a check easier to pass, and hid no failure; --all shows them.\n", plain.Count(others, "edit"))
		return
	}
	p.Printf("\nOther edits that made a check easier to pass:\n")
	for _, w := range r.Weakened {
		if !w.Untold {
			p.Printf("  %s: %s\n    %s:%d\n", p.path(w.Project), plain.Line(w.String(), 500), p.path(w.Reply.File), w.Reply.Line)
		}
	}
}
