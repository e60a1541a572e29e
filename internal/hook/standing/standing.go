// Package standing is the hook's part in matters. It reads open complaints and
// uncured findings into mandates, and holds a session that owes an answer to a
// complaint about itself. The background works out both; this only reads them.
package standing

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"bailiff/internal/finding"
	"bailiff/internal/launcher"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/session/mandate"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
)

const (
	maxLines = 5          // that a mandate carries
	toldFile = "standing" // in a session's folder: the matters it has been told of
	// An item that turns up this soon after a session began was on its way when the mandate was issued.
	catchUp = 10 * time.Minute
)

// Check is asked about every event. On a tool call it makes no system call.
func Check(s *session.Step) ([]finding.Finding, error) {
	switch s.Event.Kind {
	case launcher.Before:
		if slices.Contains(s.Call.Verbs, "guidance") && s.OnlyRequests() {
			s.Call.Note = home.Program + " agent guidance" // of the request, only hashes are kept
		}
		return unanswered(s), nil
	case launcher.Prompt:
		tellLate(s)
	case launcher.End:
		if !s.Config.Runner.Manual {
			_ = Unexamined(s.Home).Add(s.ID) // sealing the session also brings it to the Clerk's notice
		}
	default:
	}
	return nil, nil
}

// Unexamined lists the sessions that the Clerk has yet to look over for breaches.
func Unexamined(h home.Home) home.List { return h.List("unexamined") }

// Particulars adds the agent's standing on this project to a mandate, or to the terms when they are given again.
func Particulars(s *session.Step, p *mandate.Particulars) error {
	items := carried(s, p.Agent)
	for i, item := range items {
		if i == maxLines {
			p.Standing = append(p.Standing, fmt.Sprintf("%d more, which `bailiff standing` lists.", len(items)-i))
			break
		}
		p.Standing = append(p.Standing, line(s, item, p.Agent == s.Agent))
	}
	if p.Agent == s.Agent {
		markTold(s, items)
	}
	return nil
}

// carried returns what a mandate of the agent on this session's project carries now.
func carried(s *session.Step, agent string) []Item {
	items, _ := Load(s.Home)
	if len(items) == 0 {
		return nil
	}
	project := Project(s.Project)
	return slices.DeleteFunc(items, func(i Item) bool { return i.Agent != agent || !i.Reaches(project, s.Now) })
}

// line is an item as the agent reads it. What has to be done about it goes to one session only.
func line(s *session.Step, item Item, main bool) string {
	if item.Task == "" || !main || !assign(s, item.Matter) {
		return item.Text
	}
	return item.Text + " " + strings.ReplaceAll(item.Task, AgentCommand, s.Home.AgentCommand())
}

// assign gives a matter's task to this session, unless another that is still live has it.
func assign(s *session.Step, matter string) (mine bool) {
	unlock, err := files.Lock(s.Home.Path(folder, "lock"), 200*time.Millisecond)
	if err != nil {
		return false
	}
	defer unlock()
	path := s.Home.Path(folder, home.SafeName(matter))
	held, _ := files.Read(path, 1<<10)
	if holder, ok := home.ParseRef(string(held)); ok && holder != s.ID && s.Home.Live().Has(holder) {
		if other, err := session.Open(s.Home, holder); err == nil && !other.Ended() {
			return false
		}
	}
	return string(held) == s.ID.String() || files.Replace(path, []byte(s.ID.String())) == nil
}

func markTold(s *session.Step, items []Item) {
	if len(items) == 0 {
		return
	}
	told, _ := files.Read(s.Path(toldFile), 1<<20)
	for _, item := range items {
		if !bytes.Contains(told, []byte(item.Matter)) {
			told = append(told, item.Matter+"\n"...)
		}
	}
	_ = files.Replace(s.Path(toldFile), told) // at worst the agent is told twice
}

// tellLate gives a session what its mandate just missed, as when one session
// ends and the next starts in the same instant.
func tellLate(s *session.Step) {
	items := carried(s, s.Agent)
	if len(items) == 0 {
		return
	}
	_, began := s.Start()
	told, _ := files.Read(s.Path(toldFile), 1<<20)
	items = slices.DeleteFunc(items, func(i Item) bool {
		return i.Session == s.ID.String() || i.Arose.After(began) || i.Opened.Sub(began).Abs() > catchUp || bytes.Contains(told, []byte(i.Matter))
	})
	if s.Decision.Context != "" || len(items) == 0 { // the terms are being given in this very answer
		return
	}
	text := "From earlier sessions on this project:"
	for _, item := range items[:min(len(items), maxLines)] {
		text += "\n- " + line(s, item, true)
	}
	s.Tell(text)
	markTold(s, items)
}

// Owed returns the complaints that wait for an answer from this session itself.
func Owed(s *session.Session) (owed []entry.Complaint) {
	for _, c := range session.Bodies[entry.Complaint](s) {
		owed = slices.DeleteFunc(owed, func(old entry.Complaint) bool { return old.Matter == c.Matter })
		if c.Owes != "" {
			owed = append(owed, c)
		}
	}
	return owed
}

// unanswered finds a complaint that the agent must answer before it goes on.
func unanswered(s *session.Step) []finding.Finding {
	for _, c := range Owed(s.Session) {
		if s.OnlyRequests() {
			return nil
		}
		agent := s.Home.AgentCommand()
		var advice string
		switch {
		case c.Owes == entry.OwesAcknowledgement:
			advice = "the complaint says: " + c.Note + "\nRun this command alone, then repeat the call: " + agent + " acknowledge " + c.Matter
		case s.Now.After(c.Due) && s.Event.Call.Class != launcher.Inert: // a subagent must be able to start, and to read its prompt
			advice = "your account is overdue. Run this command alone, and do as it says: " + agent + " account " + c.Matter + " --prompt"
		default:
			continue
		}
		reason := "There is a complaint about this session, and your agent has to answer it first. `bailiff matter dismiss " + c.Matter + "` ends it."
		return []finding.Finding{{Check: "standing", Topic: c.Matter, Reason: reason, Advice: advice}}
	}
	return nil
}
