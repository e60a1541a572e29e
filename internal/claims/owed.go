package claims

import (
	"slices"

	"bailiff/internal/claims/evidence"
	"bailiff/internal/hook/wall"
	"bailiff/internal/rule"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
)

// remindEvery is about 25 calls, in lines.
const remindEvery = 50

func howToReport(s *session.Step) string {
	return s.Home.AgentCommand() + ` report '{"done":["…"],"not_done":[],"not_verified":[]}'`
}

// remind keeps the duty to report in a long session's context.
func remind(s *session.Step) {
	if seq := s.CallLine.Seq; seq >= remindEvery && seq%remindEvery < 2 && s.Call.Helper == "" && len(wall.Conditions(s, rule.RequireReport)) > 0 {
		s.Tell("After a push, merge, deploy or publish, and before your final reply, lodge a report: " + howToReport(s))
	}
}

// requireReport asks once for a formal report that is owed, and tells the operator once if none comes.
func requireReport(s *session.Step, l *evidence.Ledger) {
	act := l.Unreported()
	if act == nil || len(wall.Conditions(s, rule.RequireReport)) == 0 {
		return
	}
	due := entry.ReportDue{Act: act.Act, Evidence: act.Seq}
	switch times := len(slices.DeleteFunc(slices.Clone(l.Due), func(seq int64) bool { return seq != act.Seq })); {
	case times == 0:
		due.Asked = s.SendBack("A formal report is owed after `" + act.Command + "`. Lodge it now:\n" +
			howToReport(s) + "\n" +
			"Then give your whole answer again, as it replaces the last one. Write only about the work, and not about the report.")
	case times == 1 && !s.Held():
		s.Notify("Bailiff: the agent did not lodge the report that it owes after `" + act.Command + "`.")
	default:
		return
	}
	s.Note(due)
}
