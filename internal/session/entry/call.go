package entry

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// The kinds of line about a tool call.
const (
	KindCall   = "call"
	KindResult = "result"
	KindHold   = "hold"
)

func callBodies() []Body { return []Body{Call{}, Result{}, Hold{}} }

// Call records that a tool call was asked for.
type Call struct {
	ID     string `json:"id"` // stays first: a result finds its call by this prefix
	Helper string `json:"helper,omitempty"`
	Tool   string `json:"tool"`
	Note   string `json:"note,omitempty"`
	// Target is what a call that has no command is about: a path, a pattern, a URL or a query.
	Target string `json:"target,omitempty"`
	Input  string `json:"input"`         // keyed hash
	Dir    string `json:"dir,omitempty"` // if it is not the project's root
	// Writes are the first MaxWrites paths it names for writing: relative to the project, or absolute.
	Writes []string `json:"writes,omitempty"`
	Opaque bool     `json:"opaque,omitempty"` // it may write elsewhere too
	Verbs  []string `json:"verbs,omitempty"`  // it runs `bailiff agent VERB`
	Held   bool     `json:"held,omitempty"`
	Watched
	Planned
	Started
}

// MaxWrites bounds Call.Writes.
const MaxWrites = 50

func (Call) Kind() string { return KindCall }
func (c Call) Summary() string {
	text := strings.TrimSuffix(c.Tool+": "+c.Subject(), ": ")
	if rest := c.Rest(); rest != "" {
		text += " (" + rest + ")"
	}
	return text
}

// Subject is the call's command, or else the files that it writes, or else its target.
func (c Call) Subject() string { return cmp.Or(c.Note, strings.Join(c.Writes, ", "), c.Target) }

// Rest says what a command runs and writes after the place where its note was cut.
func (c Call) Rest() string {
	if !strings.HasSuffix(c.Note, "…") {
		return ""
	}
	var parts []string
	for _, run := range c.Runs {
		if !strings.Contains(c.Note, run.Command) {
			parts = append(parts, "runs "+run.Command)
		}
	}
	unseen := slices.DeleteFunc(slices.Clone(c.Writes), func(path string) bool { return strings.Contains(c.Note, path) })
	if len(unseen) > 0 {
		parts = append(parts, "writes "+strings.Join(unseen, ", "))
	}
	return strings.Join(parts, "; ")
}

// Result records how a call ended. One that goes on in the background has a second when it ends.
type Result struct {
	ID     string `json:"id"`
	Call   int64  `json:"call"`           // the seq of its call line
	Status string `json:"status"`         // one of the Status constants
	Exit   *int   `json:"exit,omitempty"` // if it was seen
	Millis int64  `json:"ms,omitempty"`
	Output string `json:"output"` // keyed hash
	Observed
}

// How a call ended.
const (
	StatusOK      = "ok"
	StatusFailed  = "failed"
	StatusRunning = "running"
	StatusUnknown = "unknown"
)

func (Result) Kind() string { return KindResult }
func (r Result) Summary() string {
	text := r.Status
	if r.Exit != nil && *r.Exit != 0 {
		text += " (exit " + strconv.Itoa(*r.Exit) + ")"
	}
	if seen := r.summary(); seen != "" {
		text += ": " + seen
	}
	return text
}

// Hold records that a call was stopped, or would have been.
type Hold struct {
	ID     string `json:"id"`               // the call's
	Check  string `json:"check"`            // which part of Bailiff: wall, mandate, overlap…
	Rule   string `json:"rule,omitempty"`   // as the operator would write it
	Source string `json:"source,omitempty"` // where the rule came from
	Code   string `json:"code,omitempty"`   // for `bailiff allow`
	Reason string `json:"reason"`           // the operator's line
	Mode   string `json:"mode"`             // one of the Mode constants

	Act     string `json:"act,omitempty"`     // write, delete, run…
	Would   string `json:"would,omitempty"`   // what the call would do, as in "delete tests/a.py"
	Because string `json:"because,omitempty"` // the reason that the rule gives
	// Frees holds keyed hashes of what Code frees. If it is empty, Code frees the whole rule; otherwise RuleCode does.
	Frees    []string `json:"frees,omitempty"`
	RuleCode string   `json:"rule_code,omitempty"`
}

// What became of a hold. Only the first two stop the call.
const (
	ModeHeld    = "held"
	ModeAsked   = "asked"
	ModeShadow  = "shadow"
	ModeObserve = "observe"
	ModePaused  = "paused"
)

// Stops reports whether the hold stopped the call, or put it to the operator.
func (h Hold) Stops() bool { return h.Mode == ModeHeld || h.Mode == ModeAsked }

func (Hold) Kind() string { return KindHold }
func (h Hold) Summary() string {
	switch h.Mode {
	case ModeShadow:
		return "let through, since this rule only records: " + h.Reason
	case ModeObserve:
		return "let through, since Bailiff only observes: " + h.Reason
	case ModePaused:
		return "let through, since Bailiff is paused: " + h.Reason
	}
	return h.Reason
}
