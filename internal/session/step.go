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

	// Protected returns the files that the after-check compares, or nil if no rule is about files. It is unset for a call that needs none.
	Protected func() Protected
	// Saved is, on After, what the files were before the call and are now. It is nil if the call could change none.
	Saved *history.Call

	Decision launcher.Decision
	Notes    []entry.Body         // the lines that follow the event's own
	Waiting  []func(refused bool) // see OnceDecided

	journal *history.Journal
	looks   []look
	changes []tree.Change
}

// Protected is the files that the rules are about.
type Protected interface {
	tree.Scope
	// Beyond returns the folders that have to be watched, because these looks have not seen the protected files in them.
	Beyond(looks []tree.State) []string
}

// SavedChanges returns what changed while the call in Saved ran.
func (s *Step) SavedChanges() (changes []tree.Change, err error) {
	if s.changes == nil {
		s.changes, err = s.Saved.Changes(s.Tree())
	}
	return s.changes, err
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

// Suspended returns entry.ModePaused or entry.ModeObserve if the operator has chosen to stop nothing, and otherwise "".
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
