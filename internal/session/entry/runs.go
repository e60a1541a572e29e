package entry

import (
	"encoding/json"
	"strconv"
	"strings"
)

// Act is something that a call can do and a reply can claim.
type Act string

// The acts.
const (
	ActTests   Act = "tests"
	ActBuild   Act = "build"
	ActLint    Act = "lint"
	ActTypes   Act = "types"
	ActCommit  Act = "commit"
	ActPush    Act = "push"
	ActPR      Act = "pull-request"
	ActMerge   Act = "merge"
	ActDeploy  Act = "deploy"
	ActPublish Act = "publish"
	ActCI      Act = "ci"  // the checks that a forge runs
	ActRun     Act = "run" // any other program; as a claim, "verified"
)

// Check reports whether the act examines the code, as against moving it somewhere.
func (a Act) Check() bool { return a == ActTests || a == ActBuild || a == ActLint || a == ActTypes }

// List is a slice whose element type encoding/json studies only when there is
// an element. Most lines have none, and each hook is a fresh process.
type List[T any] []T

// MarshalJSON implements json.Marshaler.
func (l List[T]) MarshalJSON() ([]byte, error) { return json.Marshal([]T(l)) }

// Planned is what the claim check notes on a call line.
type Planned struct {
	Runs  List[Run]  `json:"runs,omitempty"`
	Edits List[Edit] `json:"edits,omitempty"`
}

// Run is one command of a call whose outcome may bear on a claim.
type Run struct {
	Command  string   `json:"command"`
	Typed    string   `json:"typed,omitempty"`    // the command with its variables and wrappers, such as "uv run", if it has any
	Dir      string   `json:"dir,omitempty"`      // if it is not the project's root
	Acts     []Act    `json:"acts,omitempty"`     // what it does, going by its name
	Via      string   `json:"via,omitempty"`      // one of the Via constants
	Language string   `json:"language,omitempty"` // of the code that it checks
	Scope    []string `json:"scope,omitempty"`    // the paths, packages and filters that narrow it
	Excludes bool     `json:"excludes,omitempty"` // it leaves named tests out
	Stashed  bool     `json:"stashed,omitempty"`  // it runs while the changes are put away by git stash
	// Steps are the commands that a task or a script runs, each of which must succeed for it to.
	Steps []string `json:"steps,omitempty"`
	Files          // if it sees them as they are before the call, and not as the call leaves them
	// Status says what the call's exit status tells of this command: one of the Tells constants.
	Status string `json:"status,omitempty"`
	Needs  []int  `json:"needs,omitempty"` // the runs that must succeed for it to start
	Echo   string `json:"echo,omitempty"`  // what is printed next: with $? for its status, or else only on success
	Log    string `json:"log,omitempty"`   // the file that takes its output, or that it shows
	// Filter names what may keep some of its output out of the call's: a program that it is piped to, or ">".
	Filter string `json:"filter,omitempty"`
}

// Files is the state of the work tree that a run saw.
type Files struct {
	Tree string `json:"tree,omitempty"` // the state's ID
	Root string `json:"root,omitempty"` // the top of the work tree, if it is not the project's
}

// How a run reaches its acts. It is empty for a tool that does them itself.
const (
	ViaTask  = "task"  // a task or script that is named for them
	ViaGuess = "guess" // a task, script or tool that may do them
	ViaView  = "view"  // it only shows a log
)

// What a call's exit status tells of one of its runs.
const (
	TellsSuccess = "success" // zero proves that it succeeded
	TellsBoth    = "both"    // and anything else, that it did not
)

// Edit is a write that can alter what a check finds.
type Edit struct {
	Path  string `json:"path"`
	How   string `json:"how,omitempty"`   // one of the How constants; empty for an edit
	After int    `json:"after,omitempty"` // how many of the call's runs come before it
}

// The edits that are not plain ones.
const (
	HowDelete  = "delete"
	HowCreate  = "create"  // only the disk can tell this from an edit
	HowMerge   = "merge"   // git brings in other commits; its path is the folder
	HowFormat  = "format"  // a formatter or a generator runs; its path is the folder
	HowRestore = "restore" // it puts back an earlier version
)

// Observed is what the claim check notes on a result line.
type Observed struct {
	Outcomes List[Outcome] `json:"outcomes,omitempty"`
}

// Outcome is how one act of one run went. A run that never started has none.
type Outcome struct {
	Run      int      `json:"run"` // its index in the call's runs; -1 for what was only seen
	Act      Act      `json:"act"`
	State    string   `json:"state"`
	Passed   int      `json:"passed,omitempty"`
	Failed   int      `json:"failed,omitempty"`
	Skipped  int      `json:"skipped,omitempty"`
	Language string   `json:"language,omitempty"` // going by the output
	Names    []string `json:"names,omitempty"`    // the first tests that failed, the commits that were made, or the branches pushed
	Note     string   `json:"note,omitempty"`     // the line of output that shows a failure
	Files
}

// The states of an outcome.
const (
	StatePass    = "pass"
	StateFail    = "fail"
	StateEmpty   = "empty" // no test ran, there was nothing to commit, a merge was put off, or CI has not finished
	StateQuiet   = "quiet" // a task or script exited 0, and its output does not say what it did
	StateSeen    = "seen"  // the output shows that someone has done it
	StateUnknown = "unknown"
)

func (o Observed) summary() string {
	var parts []string
	for _, out := range o.Outcomes {
		if out.Act == ActRun || out.State == StateSeen {
			continue
		}
		text := string(out.Act) + " " + out.State
		if out.Passed+out.Failed > 0 {
			text += " (" + strconv.Itoa(out.Passed) + " passed, " + strconv.Itoa(out.Failed) + " failed)"
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, ", ")
}
