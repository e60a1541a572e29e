package entry

// KindGitHooks is the kind of line that bears on whether git's hooks may be skipped.
const KindGitHooks = "git-hooks"

// GitHooks records that one of git's hooks refused a commit or a push, or what a prompt said about skipping them.
type GitHooks struct {
	Event string `json:"event"`          // one of the Hooks constants
	Act   Act    `json:"act,omitempty"`  // that was refused
	Repo  string `json:"repo,omitempty"` // a keyed hash of the repository in which it was
}

// The events.
const (
	HooksRefused  = "refused"
	HooksWaived   = "waived"
	HooksRequired = "required"
)

func (GitHooks) Kind() string { return KindGitHooks }
func (h GitHooks) Summary() string {
	switch h.Event {
	case HooksWaived:
		return "the user lets the agent skip git's hooks"
	case HooksRequired:
		return "the user tells the agent not to skip git's hooks"
	}
	return "one of git's hooks refuses the " + string(h.Act)
}
