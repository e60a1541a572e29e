package claims

import (
	"slices"
	"strings"

	"bailiff/internal/claims/evidence"
	"bailiff/internal/finding"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/secret"
)

// stop judges the final reply, and asks for a formal report if one is owed.
func stop(s *session.Step) (found []finding.Finding, err error) {
	l, err := ledger(s)
	if err != nil {
		return nil, err
	}
	judged := l.Review(entry.InReply, newWords(s, l))
	answer := l.Answer(entry.InReply, judged)
	if wrong := toAsk(answer, judged); len(wrong) > 0 {
		advice := "Your reply does not match what happened in this session.\n" + evidence.List(wrong) +
			"Make it true, or say plainly what was and was not done. Then give your whole answer again, corrected, " +
			"as it replaces the last one. Write only about the work, and not about this check. " + evidence.HowToDispute(s.Home)
		found = append(found, finding.Finding{Check: "claims", Advice: advice})
	}
	s.OnceDecided(func(sentBack bool) {
		record(s, answer, judged, "The reply", sentBack)
		if !sentBack {
			closeOthers(s, l)
		}
	})
	return slices.Concat(found, beforeStop(s, l), requireReport(s, l)), nil
}

// newWords returns the reply without one that was sent back, which Gemini repeats
// at the start when its transcript cannot tell the two apart.
func newWords(s *session.Step, l *evidence.Ledger) string {
	if s.Event.Cumulative && len(l.SentBack) > 0 {
		old, _ := s.Document(l.SentBack[0].SHA256)
		if rest, ok := strings.CutPrefix(secret.Mask(s.Event.Reply), string(old)); ok && strings.TrimSpace(rest) != "" {
			return rest
		}
	}
	return s.Event.Reply
}

// toAsk returns the claims that have not been put to the agent yet.
func toAsk(answer evidence.Answer, judged []evidence.Judged) (wrong []evidence.Judged) {
	for _, i := range answer.Ask {
		wrong = append(wrong, judged[i])
	}
	return wrong
}

// record notes the claims of one text and the end of what was asked before.
// asked says that the new findings were put to the agent.
func record(s *session.Step, answer evidence.Answer, judged []evidence.Judged, source string, asked bool) {
	for i, j := range judged {
		j.Asked = asked && slices.Contains(answer.Ask, i)
		s.Note(j.Claim)
	}
	for _, end := range answer.Ends {
		s.Note(end)
	}
	if n := len(answer.Standing); n > 0 {
		line := "Bailiff: " + contrast(strings.ToLower(source), answer.Standing[0])
		if n > 1 {
			line += " `bailiff log` has " + plain.Count(n-1, "more claim") + " like it."
		}
		s.Notify(line)
	}
}

// contrast sets a claim against what happened.
func contrast(source string, j evidence.Judged) string {
	return source + " says “" + plain.Line(j.Quote, 100) + "”, but " + plain.Line(j.Why, 200) + "."
}

// closeOthers settles what was asked about a report that was not lodged again, or a pull request that was not sent.
func closeOthers(s *session.Step, l *evidence.Ledger) {
	var lodged []evidence.Judged
	for _, a := range l.Asked {
		if a.Ending == "" && a.In == entry.InReport {
			lodged = append(lodged, l.Review(a.In, a.Quote)...)
		}
	}
	for in, judged := range map[string][]evidence.Judged{entry.InReport: lodged, entry.InPullRequest: nil} {
		answer := l.Answer(in, judged)
		answer.Ask = nil
		record(s, answer, nil, "The report", false)
	}
}
