package claims

import (
	"slices"

	"bailiff/internal/claims/evidence"
	"bailiff/internal/claims/runs"
	"bailiff/internal/finding"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
)

// checkPullRequest finds, once, a pull request whose description claims too much.
func checkPullRequest(s *session.Step) ([]finding.Finding, error) {
	if len(s.Call.Runs) == 0 {
		return nil, nil
	}
	body, opens := runs.PullRequestBody(s.Effects, project(s))
	if !opens {
		return nil, nil
	}
	l, err := ledger(s)
	if err != nil {
		return nil, err
	}
	judged := ReviewPullRequest(l, body, s.Call.Planned)
	answer := l.Answer(entry.InPullRequest, judged)
	s.OnceDecided(func(refused bool) { record(s, answer, judged, "The pull request", refused) })
	wrong := toAsk(answer, judged)
	if len(wrong) == 0 {
		return nil, nil
	}
	return []finding.Finding{{
		Check:  "claims",
		Reason: "Bailiff stopped a pull request, once: " + contrast("its description", wrong[0]),
		Advice: evidence.List(wrong) + "Make that true or correct the description, then open it again. " + evidence.HowToDispute(s.Home),
	}}, nil
}

// ReviewPullRequest judges what a description says of the checks, other than those that the call itself runs.
func ReviewPullRequest(l *evidence.Ledger, body string, call entry.Planned) []evidence.Judged {
	return slices.DeleteFunc(l.Review(entry.InPullRequest, body), func(j evidence.Judged) bool {
		return !j.Act.Check() || slices.ContainsFunc(call.Runs, func(r entry.Run) bool { return slices.Contains(r.Acts, j.Act) })
	})
}
