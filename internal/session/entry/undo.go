package entry

// KindUndo is the kind of an Undo line.
const KindUndo = "undo"

// Undo records that files were put back as they were before some calls. Their contents are never on the chain.
type Undo struct {
	ID      string   `json:"id,omitempty"`    // for `bailiff undo`, which can take this back too
	Calls   []string `json:"calls,omitempty"` // the Saved ids of the first MaxWrites calls
	By      string   `json:"by"`              // terminal, prompt, web or agent
	Outcome string   `json:"outcome"`
	Left    int      `json:"left,omitempty"` // how many files it did not put back
	// Restored are the first MaxWrites calls of which nothing is left lost. An undo of one file may restore none.
	Restored []string `json:"restored,omitempty"`
}

func (Undo) Kind() string { return KindUndo }
func (u Undo) Summary() string {
	if u.By == "agent" {
		return "an agent's undo " + u.Outcome
	}
	return "the user's undo " + u.Outcome
}

// KindDiscard is the kind of a Discard line.
const KindDiscard = "discard"

// Discard records that a call threw away uncommitted work that was not the session's own.
type Discard struct {
	Saved string `json:"saved"` // the call's id for `bailiff undo`
	What  string `json:"what"`  // the first few files, branches and stashes
}

func (Discard) Kind() string      { return KindDiscard }
func (d Discard) Summary() string { return "the agent discarded " + d.What }
