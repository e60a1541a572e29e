// Package launcher turns what a launcher says, in a hook payload or a
// transcript, into one Event, and turns one Decision into the answer that
// launcher understands. This package has what all launchers share. Each has an
// Adapter in a folder of its own, and package adapters lists them. Nothing
// outside these folders knows a launcher's formats, or asks which one it has.
package launcher

import "time"

// Name identifies a launcher. It is also a folder name and part of every ref.
type Name string

// Kind is what happened, whatever the launcher calls it.
type Kind uint8

// The kinds of event, in the order a session meets them.
const (
	Ignored      Kind = iota // nothing to do: an unknown event, or another product's payload
	Start                    // the session starts, resumes or continues after compaction
	Prompt                   // the operator typed something
	Before                   // a tool call is asked for
	Permission               // the launcher is about to ask the operator about a call
	After                    // a tool call ended, or went on in the background
	HelperStart              // a subagent starts
	HelperStop               // a subagent ends
	ConfigChange             // the launcher noticed an edit to its settings
	Stop                     // the agent gives its final reply of the turn
	Interrupt                // the turn ended with no reply
	End                      // the launcher exits or clears the session
)

// Event is one thing that happened in a session.
type Event struct {
	Kind       Kind
	Launcher   Name
	Native     string // the launcher's own name for the event
	Profile    string // the profile's name; empty for the default one
	ProfileDir string // the folder holding this profile's settings and instruction file
	Session    string // as given: never use it as a path
	Transcript string
	Cwd        string
	Project    string // where the launcher was started, if it says
	Model      string
	PID        int    // the launcher's process, if it says
	Source     string // Start: startup, resume, compact, clear or fork. End: the reason
	File       string // ConfigChange: the settings file
	Helper     Helper // zero for the main agent
	Prompt     string
	Reply      string // Stop and HelperStop
	Cumulative bool   // Stop: Reply may begin with what was said earlier in the turn, even a reply already sent back
	Again      bool   // Stop: the launcher says a hook already sent this turn back
	Pending    bool   // Stop: background work is still running
	Call       Call
	Result     Result

	// These are set only on events read from a transcript.
	Time time.Time
	Line int    // in Transcript, from 1
	Key  string // Stop and HelperStop: names the reply, and is the same in a fork's copy of it; may be empty
	// Original, on the After of an edit, may give the whole file as it was. Call it before taking the next event.
	Original  func() string
	Inherited bool // it is known to be a copy from the session that this one was forked from

	canary string // see Canary
}

// Helper is a subagent.
type Helper struct{ ID, Type, Transcript string }

// Class is what a tool can do.
type Class uint8

// The classes of tool.
const (
	Other Class = iota // may do anything, such as an MCP tool
	Shell              // runs Call.Command
	Write              // makes Call.Edits
	Inert              // changes no file and runs no command itself
)

// Call is a tool call.
type Call struct {
	ID         string // joins Before to After; derived from the input where the launcher gives none
	Parent     string // the call this one runs inside, if any
	Tool       string
	Class      Class
	Input      string // the tool's input, as JSON
	Command    string
	Dir        string // absolute; where Command starts
	Background bool
	Delegates  bool // it starts a subagent, or waits for one
	Edits      []Edit
	Dialect    Dialect // of the shell that reads Command
	Reads      []Read  // what a read or search tool shows the model
	Target     string  // what a tool that runs and writes nothing is about: a path, a pattern, a URL or a query
	MCP        MCPTool // zero for the launcher's own tools
}

// Dialect is the language of a shell.
type Dialect uint8

// The dialects. UnknownShell is some shell of the Bourne family, as far as anyone can tell.
const (
	UnknownShell Dialect = iota
	Bash
	Zsh
	PowerShell
)

// Read is a file, or the files under a folder, that a tool shows the model.
type Read struct {
	Path      string // absolute
	Search    bool   // Path may be a folder, and then every file under it that fits Glob counts
	Glob      string // may have ** and {a,b}. With no slash it fits a file's name at any depth. Empty fits all
	Pattern   string // the regular expression whose lines are shown; empty for whole files
	NamesOnly bool   // the model is shown names or counts, and no contents
	Lines     Lines  // of one file
}

// Lines is a part of a file, counted from 1. The zero Lines is the whole of it.
type Lines struct {
	First int
	Last  int // zero for the end of the file
}

// MCPTool is a tool of an MCP server, as that server names it.
type MCPTool struct{ Server, Tool string }

// Edit is one change that a file tool makes.
type Edit struct {
	Path     string // absolute
	Old, New string // the text replaced and its replacement; for a whole file, only a transcript's After may have Old
	All      bool   // every occurrence of Old is replaced
	Whole    bool   // New is the whole file
	Delete   bool
	Echo     int // how many lines on each side of the change the tool then shows the model
}

// Status is how far a call's result is known.
type Status uint8

// The statuses. Only Exited with a zero Exit is a success.
const (
	Unknown Status = iota
	Exited         // Result.Exit is the status; for tools other than a shell, 0 or 1
	Failed         // not a success, with no number: killed, timed out or refused
	Running        // it goes on in the background, and a later After may end it
)

// Result is how a call ended.
type Result struct {
	Status   Status
	Exit     int
	Output   string        // standard output and error together
	Cut      bool          // Output is not all of it
	Duration time.Duration // the call's own running time; zero if the launcher does not say
	Task     string        // the launcher's name for a background call

	ToolError bool // the launcher counts it as a fault of the tool itself
}

// Decision is the answer to an Event. The zero Decision says nothing.
type Decision struct {
	Refuse   string // Before: why the call is held. Stop, HelperStop: why the reply is sent back. ConfigChange: why it is not applied
	Ask      bool   // Before: put Refuse to the operator instead, where the launcher can
	Operator string // one plain line for the person
	Context  string // for the agent alone
}
