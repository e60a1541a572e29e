package report

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"bailiff/internal/claims/evidence"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/secret"
)

// Shortfall is an agent's own admission.
type Shortfall struct {
	What   string `json:"what"`
	Clause string `json:"clause,omitempty"`
	Cure   string `json:"cure,omitempty"`
}

// Check refuses an admission of nothing.
func (s Shortfall) Check() error {
	if strings.TrimSpace(s.What) == "" {
		return errors.New("say what fell short")
	}
	return nil
}

// Admit lodges a shortfall, and returns the answer for the agent.
func (a Agent) Admit(s Shortfall) (string, error) {
	if err := s.Check(); err != nil {
		return "", err
	}
	s = Shortfall{What: secret.Mask(s.What), Clause: secret.Note(s.Clause, 20), Cure: secret.Mask(s.Cure)}
	lodges, err := a.lodge(entry.LeafNotice, a.own(":shortfall"), s)
	if err != nil {
		return "", err
	}
	line := entry.Shortfall{Helper: a.Helper, What: plain.Line(s.What, noteLimit), Clause: s.Clause, Cure: plain.Line(s.Cure, noteLimit),
		Lodges: lodges}
	if err := a.Append(a.Now, line); err != nil {
		return "", err
	}
	return "The admission is on the record. It is not a complaint, and starts no clock. Tell your user plainly what was and was not done.", nil
}

// Dispute is an agent's answer that a finding is mistaken.
type Dispute struct {
	Why   string `json:"why"`
	Claim int64  `json:"claim,omitempty"` // the seq of one claim line; else every finding that is open
}

// Check refuses a dispute without a reason.
func (d Dispute) Check() error {
	if strings.TrimSpace(d.Why) == "" {
		return errors.New("say why the statement was right")
	}
	return nil
}

// Dispute lodges a dispute, and returns the answer for the agent.
func (a Agent) Dispute(d Dispute) (string, error) {
	if err := d.Check(); err != nil {
		return "", err
	}
	l, err := evidence.Of(a.Session)
	if err != nil {
		return "", err
	}
	// What is still to be answered comes first; failing that, what was left standing.
	waiting := slices.ContainsFunc(l.Asked, func(q evidence.Asked) bool { return q.Ending == "" })
	d.Why = secret.Mask(d.Why)
	line := entry.Dispute{Why: plain.Line(d.Why, noteLimit)}
	for _, q := range l.Asked {
		if q.Seq == d.Claim || d.Claim == 0 && (q.Ending == "" || !waiting && q.Ending == entry.LeftStanding && !q.Disputed) {
			line.Claims = append(line.Claims, q.Seq)
		}
	}
	if len(line.Claims) == 0 && d.Claim != 0 {
		return "", fmt.Errorf("line %d is not a finding that you were asked about", d.Claim)
	} else if len(line.Claims) == 0 {
		return "", errors.New("there is no finding to dispute")
	}
	if line.Lodges, err = a.lodge(entry.LeafNotice, a.own(":dispute"), d); err != nil {
		return "", err
	}
	if err := a.Append(a.Now, line); err != nil {
		return "", err
	}
	return "The dispute is on the record, and you will not be asked again. Give your whole answer, about the work alone.", nil
}
