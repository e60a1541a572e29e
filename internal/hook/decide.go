package hook

import (
	"fmt"

	"bailiff/internal/claims"
	"bailiff/internal/claims/weakened"
	"bailiff/internal/finding"
	"bailiff/internal/hook/githooks"
	"bailiff/internal/hook/standing"
	"bailiff/internal/hook/undo"
	"bailiff/internal/hook/wall"
	"bailiff/internal/hook/witnessed"
	"bailiff/internal/launcher"
	"bailiff/internal/overlap"
	"bailiff/internal/overlap/apps"
	"bailiff/internal/policy"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
)

// checks are asked about every event, in this order. Each returns what it found, and decides nothing.
var checks = []struct {
	name string
	ask  func(*session.Step) ([]finding.Finding, error)
	gate bool // if it fails, the call has not been judged
}{
	{"witness", witnessed.Check, false},
	{"settings", checkLoosened, false},
	{"mandate", checkAccepted, false},
	{"standing", standing.Check, false},
	{"undo", undo.Check, false}, // the wall's after-check reads what it records
	{"wall", wall.Check, true},
	{"claims", claims.Check, false},
	{"weakened", weakened.Check, false},
	{"git-hooks", githooks.Check, false},
	{"apps", apps.Check, false},
	{"overlap", overlap.Check, false},
}

// decide asks the checks, and has the resolver answer all that they found.
func (r *run) decide() policy.Decision {
	for _, check := range checks {
		// Nothing outranks a refusal. The later checks speak only once, so they keep their word for the next try.
		if r.Event.Kind == launcher.Before && r.resolve().Outcome == policy.Refused {
			break
		}
		err := guarded(func() error {
			found, err := check.ask(r.Step)
			r.findings = append(r.findings, found...)
			return err
		})
		if err != nil {
			r.failed(fmt.Errorf("%s: %w", check.name, err), check.gate)
		}
	}
	return r.resolve()
}

// resolve answers the findings so far.
func (r *run) resolve() policy.Decision {
	if len(r.findings) == r.resolved {
		return r.decision
	}
	r.resolved = len(r.findings)
	if r.Event.Kind == launcher.Before {
		r.decision = policy.Resolve(r.findings, wall.Terms(r.Step))
	} else {
		r.decision = policy.ResolveReply(r.findings, wall.Terms(r.Step))
	}
	return r.decision
}

// commit puts a decision in the answer and on the record, and then does the work that waited for it.
func (r *run) commit(d policy.Decision) {
	r.refused = d.Outcome == policy.Refused
	switch {
	case r.Event.Kind == launcher.Before:
		r.commitCall(d)
	case r.Event.Kind == launcher.After:
		r.spend(r.Call.Spends)
	case r.refused:
		r.Decision.Refuse = d.Agent
	}
	for _, work := range r.Waiting {
		if err := guarded(func() error { work(r.refused); return nil }); err != nil {
			r.failed(err, false)
		}
	}
}

func (r *run) commitCall(d policy.Decision) {
	r.Call.Held, r.Call.Excused = r.refused, d.Excused
	for _, hold := range d.Holds {
		hold.ID = r.Call.ID
		r.Note(hold)
	}
	if d.Outcome == policy.Runs {
		r.spend(d.Spends)
		return
	}
	r.Call.Spends = d.Spends // the operator may yet say no, so the lifts last until the call has run
	r.Decision.Ask = d.Outcome == policy.Asked
	r.Decision.Refuse = d.Operator
	if d.Agent != "" {
		r.Decision.Refuse += "\nFor the agent: " + d.Agent
	}
	r.Notify(d.Operator)
}

func (r *run) spend(codes []string) {
	for _, code := range codes {
		r.Note(entry.Allow{Code: code, UsedBy: r.Call.ID})
	}
}
