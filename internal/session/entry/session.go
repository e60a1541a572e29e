package entry

import (
	"fmt"

	"bailiff/internal/sys/proc"
	"bailiff/record"
)

// The kinds of line that mark out a session.
const (
	KindStart      = "start"
	KindAccept     = "accept"
	KindResume     = "resume"
	KindPrompt     = "prompt"
	KindStop       = "stop"
	KindHelper     = "helper"
	KindHelperEnd  = "helper-end"
	KindEnd        = "end"
	KindTranscript = "transcript"
	KindGap        = "gap"
)

func sessionBodies() []Body {
	return []Body{Start{}, Accept{}, Resume{}, Prompt{}, Stop{}, Helper{}, HelperEnd{}, End{}, Transcript{}, Gap{}, Repair{}, Prune{}}
}

// Start is the first line of every chain.
type Start struct {
	Version    int         `json:"version"`
	Session    string      `json:"session"` // its ref
	Mandate    record.Hash `json:"mandate"`
	Agent      string      `json:"agent"`   // local name: the launcher, with its profile if it has one
	Project    string      `json:"project"` // the work tree's root, or else where the launcher started
	ReportOwed bool        `json:"report_owed,omitempty"`
	// Periods are the mandate's time limits, in minutes.
	Periods map[string]int `json:"periods,omitempty"`
	Launch
	Lodges
}

// Launch is one run of a launcher on a session.
type Launch struct {
	// Source is the launcher's word, or "late" if the first event was not a start.
	Source     string  `json:"source"`
	Cwd        string  `json:"cwd"`
	Model      string  `json:"model,omitempty"`
	Transcript string  `json:"transcript,omitempty"`
	Process    proc.ID `json:"process,omitzero"`
}

func (Start) Kind() string      { return KindStart }
func (s Start) Summary() string { return s.Agent + " starts in " + s.Project }

// Accept records that the mandate was accepted.
type Accept struct {
	SignOff string `json:"sign_off,omitempty"` // the operator's; empty if the agent gave its token
	Lodges
}

func (Accept) Kind() string { return KindAccept }
func (a Accept) Summary() string {
	if a.SignOff == "" {
		return "the agent agrees to keep to the rules"
	}
	return "the agent is told its rules: " + a.SignOff
}

// Resume records that a session goes on after an end, a restart or compaction.
type Resume struct{ Launch }

func (Resume) Kind() string      { return KindResume }
func (r Resume) Summary() string { return "the session goes on (" + r.Source + ")" }

// Prompt records that the operator spoke.
type Prompt struct {
	Note  string `json:"note"`
	Input string `json:"input"` // keyed hash
}

func (Prompt) Kind() string      { return KindPrompt }
func (p Prompt) Summary() string { return p.Note }

// Stop ends a turn. What it lodges is the final reply, which is the turn's report.
type Stop struct {
	Note        string `json:"note,omitempty"`
	Model       string `json:"model,omitempty"`
	SentBack    bool   `json:"sent_back,omitempty"`
	Interrupted bool   `json:"interrupted,omitempty"` // the turn ended with no reply
	Lodges
}

func (Stop) Kind() string { return KindStop }
func (s Stop) Summary() string {
	switch {
	case s.Interrupted:
		return "interrupted"
	case s.SentBack:
		return "reply sent back: " + s.Note
	}
	return "reply: " + s.Note
}

// Helper records a subagent's start, and lodges its sub-mandate.
type Helper struct {
	ID    string `json:"id"`
	Type  string `json:"type"`
	Agent string `json:"agent"` // local name
	Lodges
}

func (Helper) Kind() string      { return KindHelper }
func (h Helper) Summary() string { return "helper " + h.ID + " (" + h.Type + ") starts" }

// HelperEnd records a subagent's end.
type HelperEnd struct {
	ID         string `json:"id"`
	Note       string `json:"note,omitempty"`
	Transcript string `json:"transcript,omitempty"`
}

func (HelperEnd) Kind() string      { return KindHelperEnd }
func (h HelperEnd) Summary() string { return "helper " + h.ID + " ends: " + h.Note }

// End records that the launcher left the session, which may yet be resumed.
type End struct {
	Reason     string `json:"reason"` // the launcher's word, or "gone" or "idle" if it never said
	Transcript string `json:"transcript,omitempty"`
}

func (End) Kind() string      { return KindEnd }
func (e End) Summary() string { return "the session ends (" + e.Reason + ")" }

// Transcript lodges the hash of the first Bytes of a launcher's transcript.
type Transcript struct {
	Helper string `json:"helper,omitempty"`
	Path   string `json:"path"`
	Bytes  int64  `json:"bytes"`
	Lodges
}

func (Transcript) Kind() string      { return KindTranscript }
func (t Transcript) Summary() string { return fmt.Sprintf("%d bytes of %s", t.Bytes, t.Path) }

// Gap records that earlier events could not be written down.
type Gap struct {
	Since string `json:"since"`
}

func (Gap) Kind() string      { return KindGap }
func (g Gap) Summary() string { return "events since " + g.Since + " could not be recorded" }

// Repair is the line that record.Append writes in place of a torn one.
type Repair struct {
	Bytes  int         `json:"bytes"`
	SHA256 record.Hash `json:"sha256"`
}

func (Repair) Kind() string { return record.KindRepair }
func (r Repair) Summary() string {
	return fmt.Sprintf("%d bytes of a half-written line were removed", r.Bytes)
}

// Prune stands for the lines before it, which the operator is about to delete.
type Prune struct {
	record.Tombstone
	Kept []string `json:"kept"` // the lines that a resumed session needs, whole
	// Checks are the last call and result lines that ran a check or edited code, without their notes, so that a resumed session's claims can be judged.
	Checks []string `json:"checks,omitempty"`
}

func (Prune) Kind() string    { return record.KindPrune }
func (Prune) Summary() string { return "the user pruned the lines before this one" }
