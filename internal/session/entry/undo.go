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
}

func (Undo) Kind() string { return KindUndo }
func (u Undo) Summary() string {
	if u.By == "agent" {
		return "an agent's undo " + u.Outcome
	}
	return "the operator's undo " + u.Outcome
}
