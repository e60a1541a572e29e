package entry

// The kinds of line about sharing a machine.
const (
	KindNotice = "notice"
	KindApp    = "app"
)

func overlapBodies() []Body { return []Body{Notice{}, App{}} }

// Started is what the overlap notices and the application guard note on a call line.
type Started struct {
	Jobs  []string `json:"jobs,omitempty"`  // in the form that is compared
	Nests bool     `json:"nests,omitempty"` // it runs a launcher, whose session is then this one's helper
	App   string   `json:"app,omitempty"`   // the guarded application that it starts
	// AppDecides says that the call fails if the application does.
	AppDecides bool `json:"app_decides,omitempty"`
}

// Notice records that the agent was told of another session's work.
type Notice struct {
	Topic string   `json:"topic"`          // one of the Topic constants
	With  string   `json:"with,omitempty"` // the other session's ref
	Text  string   `json:"text"`
	Keys  []string `json:"keys"` // stand for what need not be said again
}

// What a notice is about.
const (
	TopicJob         = "job"         // the other session is running this job
	TopicUncommitted = "uncommitted" // it has uncommitted changes in a file about to be written
	TopicCarried     = "carried"     // a git command or a publish would destroy or carry off such changes
	TopicFile        = "file"        // it has written this file of the project, here or in another work tree
	TopicShared      = "shared"      // it has written this file, which git does not keep
	TopicBranch      = "branch"      // it is on the same feature branch
	TopicPublish     = "publish"     // it is still writing the branch about to be published
	TopicTasks       = "tasks"       // what the project's other sessions were asked to do
)

func (Notice) Kind() string      { return KindNotice }
func (n Notice) Summary() string { return n.Text }

// App records something that bears on whether an application may be started again.
type App struct {
	Event   string `json:"event"` // one of the App constants
	App     string `json:"app,omitempty"`
	Script  string `json:"script,omitempty"`
	Cause   string `json:"cause,omitempty"`   // the sign of failure, or what the agent says it found
	Changed string `json:"changed,omitempty"` // in the agent's words
}

// The events of an App line.
const (
	AppFailed  = "failed"  // a launch failed
	AppFound   = "found"   // the agent says why
	AppScript  = "script"  // a script was held because it starts the application
	AppChecked = "checked" // the agent says what that script does now
)

func (App) Kind() string { return KindApp }
func (a App) Summary() string {
	switch a.Event {
	case AppFailed:
		return a.App + " failed: " + a.Cause
	case AppFound:
		return "the agent found why " + a.App + " failed: " + a.Cause + "; changed: " + a.Changed
	case AppScript:
		return a.Script + " starts " + a.App + ", and is to be checked"
	}
	return "the agent checked " + a.Script + ": " + a.Changed
}
