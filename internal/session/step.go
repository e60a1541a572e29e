package session

import (
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/rule"
	"bailiff/internal/session/entry"
	"bailiff/internal/shell"
	"bailiff/internal/sys/home"
	"bailiff/internal/tree"
	"bailiff/internal/tree/history"
	"bailiff/record"
)

// Step is one event on its way through the checks. A check reads it, adds its
// facts to Call or Result, and returns its findings. The hook has those
// resolved, and then appends every line at once.
type Step struct {
	*Session
	Event  *launcher.Event
	Now    time.Time
	Config home.Config

	Effects  *shell.Effects // on Before, for every class of tool
	Call     *entry.Call    // on Before, the line to come. On After, the line as it was written
	CallLine record.Line    // on After, the envelope of Call
	Result   *entry.Result  // on After, the line to come

	// Rules returns the rules of a kind that apply in the session, without those that the operator has lifted.
	Rules func(rule.Kind) []rule.Rule

	Decision launcher.Decision
	Notes    []entry.Body         // the lines that follow the event's own
	Waiting  []func(refused bool) // see OnceDecided

	journal *history.Journal
	looks   []look
}

// A look is the state of one work tree, as this event found it.
type look struct {
	root  string
	state tree.State
	err   error
}

// Journal returns what the files were before and after each of the session's calls.
func (s *Step) Journal() *history.Journal {
	if s.journal == nil {
		s.journal = history.Open(tree.Open(s.Home, s.Config.Undo), s.ID)
	}
	return s.journal
}

// Tree returns the store of states and saved contents.
func (s *Step) Tree() *tree.Store { return s.Journal().Store }

// Look returns the state of the work tree at root. The checks of one event share one look.
func (s *Step) Look(root string) (tree.State, error) {
	for _, l := range s.looks {
		if l.root == root {
			return l.state, l.err
		}
	}
	state, err := s.Tree().Look(root)
	s.looks = append(s.looks, look{root, state, err})
	return state, err
}

// Note adds a line to the chain.
func (s *Step) Note(body entry.Body) { s.Notes = append(s.Notes, body) }

// Tell gives the agent context that the operator does not see.
func (s *Step) Tell(text string) { s.Decision.Context = join(s.Decision.Context, "\n\n", text) }

// Notify shows the operator one plain line.
func (s *Step) Notify(line string) { s.Decision.Operator = join(s.Decision.Operator, " ", line) }

// OnceDecided puts off work until it is known whether the call is refused, or the reply sent back.
// A reply goes back only if the notes are saved, so this is where to note what keeps it from going back twice.
func (s *Step) OnceDecided(work func(refused bool)) { s.Waiting = append(s.Waiting, work) }

// Suspended returns entry.ModePaused or entry.ModeObserve if the operator has suspended the holds, and otherwise "".
func (s *Step) Suspended() string {
	if _, paused := s.Home.Paused(s.Now); paused {
		return entry.ModePaused
	}
	if s.Config.Wall.Observe {
		return entry.ModeObserve
	}
	return ""
}

func join(a, between, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + between + b
}
