package runner

import (
	"encoding/json"
	"fmt"
	"iter"
	"slices"

	"bailiff/internal/launcher"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/team/runner/draft"
	"bailiff/record"
)

const packetsDir = "helper-reviews"

// engagement is one run of a helper, and the last word on its work.
type engagement struct {
	entry.Helper
	work entry.HelperWork
	line int64 // of that word
}

func engagements(s *session.Session) (all []engagement, _ error) {
	lines, err := linesOf(s, entry.KindHelper, entry.KindHelperWork)
	for _, line := range lines {
		if helper, err := entry.Decode[entry.Helper](line); err == nil {
			all = append(all, engagement{Helper: helper})
		} else if work, err := entry.Decode[entry.HelperWork](line); err == nil {
			if i := slices.IndexFunc(all, func(e engagement) bool { return e.ID == work.ID }); i >= 0 {
				all[i].work, all[i].line = work, line.Seq
			}
		}
	}
	return all, err
}

// Packet preserves the evidence on a helper's work that its session reported as
// redone. It is an allegation, not a finding: it goes to no Court and changes no standing.
type Packet struct {
	Version    int      `json:"version"`
	Session    string   `json:"session"`
	Helper     string   `json:"helper"`
	Agent      string   `json:"agent"`
	Status     string   `json:"status"` // awaiting-response, or awaiting-evidence if anything is missing
	Allegation string   `json:"allegation"`
	Line       int64    `json:"line"`
	Mandate    string   `json:"mandate,omitempty"`
	Transcript string   `json:"transcript,omitempty"` // its hash on the register
	Models     []string `json:"models,omitempty"`
	Extract    string   `json:"extract,omitempty"`
	Missing    []string `json:"missing,omitempty"`
}

// Prompt is the brief for a fresh representative of the helper.
func (p *Packet) Prompt() string {
	return draft.Prompt(draft.Helper,
		draft.Section("allegation", p.Allegation), draft.Section("sub-mandate", p.Mandate), draft.Section("transcript-extract", p.Extract))
}

// Packets returns a packet for each of a session's helpers whose work was reported as redone.
func (r *Runner) Packets(s *session.Session) (packets []*Packet, _ error) {
	engaged, err := engagements(s)
	for _, e := range engaged {
		if e.work.Outcome == entry.Redone {
			packets = append(packets, r.packet(s, e))
		}
	}
	return packets, err
}

func (r *Runner) packet(s *session.Session, e engagement) *Packet {
	p := &Packet{Version: 1, Session: s.ID.String(), Helper: e.ID, Agent: e.Agent, Status: "awaiting-response", Allegation: e.work.Reason, Line: e.line}
	missing := func(what string, err error) {
		p.Status, p.Missing = "awaiting-evidence", append(p.Missing, fmt.Sprintf("%s: %v", what, err))
	}
	var lodged record.Hash
	if len(e.Lodge) > 0 {
		lodged = e.Lodge[0].SHA256
	}
	if text, err := s.Document(lodged); err != nil {
		missing("the sub-mandate", err)
	} else {
		p.Mandate = string(text)
	}
	pin, err := draft.PinOf(s, e.ID)
	if err == nil {
		err = pin.Events(r.home, func(events iter.Seq[*launcher.Event]) {
			p.Transcript, p.Extract = pin.SHA256.String(), draft.Extract(events, r.desk.Budget())
			for event := range events {
				if event.Model != "" && !slices.Contains(p.Models, event.Model) {
					p.Models = append(p.Models, event.Model)
				}
			}
		})
	}
	if err != nil {
		missing("the helper's transcript", err)
	}
	return p
}

// keepPackets stores each packet under its own hash, so that looking again keeps the same one.
func (r *Runner) keepPackets(s *session.Session) error {
	packets, err := r.Packets(s)
	for _, p := range packets {
		data, _ := json.MarshalIndent(p, "", "  ") // plain data
		if err := r.store().keep(data, packetsDir, record.Sum(data).String()+".json"); err != nil {
			return err
		}
	}
	return err
}
