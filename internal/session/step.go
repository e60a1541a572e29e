package session

import (
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/session/entry"
	"bailiff/internal/shell"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/secret"
	"bailiff/record"
)

// Step is one event on its way through the checks. A check reads it, adds its
// facts to Call or Result, and answers through the methods. The hook then
// appends every line at once.
type Step struct {
	*Session
	Event  *launcher.Event
	Now    time.Time
	Config home.Config

	Effects  *shell.Effects // on Before, for every class of tool
	Call     *entry.Call    // on Before, the line to come. On After, the line as it was written
	CallLine record.Line    // on After, the envelope of Call
	Result   *entry.Result  // on After, the line to come

	Decision launcher.Decision
	Notes    []entry.Body // the lines that follow the event's own
}

// Note adds a line to the chain.
func (s *Step) Note(body entry.Body) { s.Notes = append(s.Notes, body) }

// Tell gives the agent context that the operator does not see.
func (s *Step) Tell(text string) { s.Decision.Context = join(s.Decision.Context, "\n\n", text) }

// Notify shows the operator one plain line.
func (s *Step) Notify(line string) { s.Decision.Operator = join(s.Decision.Operator, " ", line) }

// Held reports whether a check has refused the call. No later check is asked.
func (s *Step) Held() bool { return s.Decision.Refuse != "" && !s.Decision.Ask }

// Hold stops the call, unless hold.Mode is shadow, the operator has paused the
// holds, or Bailiff only observes. It is recorded in every case. hold.Reason is
// the operator's line, and advice is for the agent. It reports whether it stopped the call.
func (s *Step) Hold(hold entry.Hold, advice string) bool {
	if hold.Mode == "" {
		hold.Mode = entry.ModeHeld
	}
	if hold.Stops() {
		if _, paused := s.Home.Paused(s.Now); paused {
			hold.Mode = entry.ModePaused
		} else if s.Config.Wall.Observe {
			hold.Mode = entry.ModeObserve
		}
	}
	return s.HoldAlways(hold, advice)
}

// HoldAlways is Hold for a rule that is not the operator's to suspend.
func (s *Step) HoldAlways(hold entry.Hold, advice string) bool {
	if hold.Mode == "" || hold.Mode == entry.ModeAsked && !adapters.Asks(s.Event) {
		hold.Mode = entry.ModeHeld
	}
	hold.ID, hold.Reason, hold.Rule = s.Call.ID, secret.Note(hold.Reason, 600), secret.Note(hold.Rule, 600)
	s.Note(hold)
	if hold.Stops() && !s.Held() {
		s.Decision.Refuse = join(hold.Reason, "\nFor the agent: ", advice)
		s.Decision.Ask = hold.Mode == entry.ModeAsked
		s.Decision.Operator = hold.Reason
	}
	return hold.Stops()
}

// SendBack answers a Stop by asking the agent to go on, unless the operator has
// paused the holds or Bailiff only observes. It reports whether it will. Note
// the line that keeps this from being asked twice: the reply is sent back only
// if the notes were saved.
func (s *Step) SendBack(reason string) bool {
	if _, paused := s.Home.Paused(s.Now); paused || s.Config.Wall.Observe {
		return false
	}
	s.Decision.Refuse = join(s.Decision.Refuse, "\n\n", reason)
	return true
}

func join(a, between, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + between + b
}
