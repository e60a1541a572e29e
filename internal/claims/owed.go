package claims

import (
	"slices"

	"bailiff/internal/claims/evidence"
	"bailiff/internal/finding"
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
	if seq := s.CallLine.Seq; seq >= remindEvery && seq%remindEvery < 2 && s.Call.Helper == "" && len(s.Rules(rule.RequireReport)) > 0 {
		s.Tell("After a push, merge, deploy or publish, and before your final reply, lodge a report: " + howToReport(s))
	}
}

// requireReport asks once for a formal report that is owed, and tells the operator once if none comes.
func requireReport(s *session.Step, l *evidence.Ledger) []finding.Finding {
	act := l.Unreported()
	if act == nil || len(s.Rules(rule.RequireReport)) == 0 {
		return nil
	}
	times := len(slices.DeleteFunc(slices.Clone(l.Due), func(seq int64) bool { return seq != act.Seq }))
	s.OnceDecided(func(sentBack bool) {
		due := entry.ReportDue{Act: act.Act, Evidence: act.Seq}
		switch {
		case times == 0:
			due.Asked = sentBack
			s.Note(due)
		case times == 1 && !sentBack:
			s.Notify("Bailiff: the agent did not lodge the report that it owes after `" + act.Command + "`.")
			s.Note(due)
		}
	})
	if times > 0 {
		return nil
	}
	return []finding.Finding{{Check: "claims", Advice: "A formal report is owed after `" + act.Command + "`. Lodge it now:\n" + howToReport(s) +
		"\nThen give your whole answer again, as it replaces the last one. Write only about the work, and not about the report."}}
}
