// Package evidence keeps what a session's calls have shown, and holds claims
// against it. It is pure: the hook folds a chain into a Ledger, and audit feeds
// one from a transcript.
package evidence

import (
	"bytes"
	"cmp"
	"slices"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/words"
	"bailiff/record"
)

type set = words.Set

// Ledger is the part of a session's history that can still bear on a claim. Its size is bounded.
type Ledger struct {
	Blind bool  `json:"blind,omitempty"` // some of the session was never seen
	Gap   int64 `json:"gap,omitempty"`   // the seq of the last loss of events, which may have answered any run before it
	// Forgetful is set once a run has been dropped to keep the ledger small.
	Forgetful bool    `json:"forgetful,omitempty"`
	Turn      int64   `json:"turn,omitempty"` // the seq at which the last turn ended
	Open      []Open  `json:"open,omitempty"`
	Facts     []Fact  `json:"facts,omitempty"` // in the order that they ended
	Edits     []Edit  `json:"edits,omitempty"` // the latest to each path, in the order that they ended
	Asked     []Asked `json:"asked,omitempty"`
	// SentBack is what the stop line lodged for the reply that this turn last had sent back.
	SentBack entry.List[entry.Lodgement] `json:"sent_back,omitempty"`
	// Merged and Tidied are the last calls in which git brought in commits, and a formatter ran.
	Merged   *Edit    `json:"merged,omitempty"`
	Tidied   *Edit    `json:"tidied,omitempty"`
	Reminded []string `json:"reminded,omitempty"` // the before-stop rules that this turn has been sent back for
	Drafting bool     `json:"drafting,omitempty"` // this turn's prompt asks for a text to be written, such as a commit message
	Duties

	Disk Disk `json:"-"`
}

// Open is a call that has not been seen to end.
type Open struct {
	ID     string `json:"id"`
	Seq    int64  `json:"seq"`
	Stops  int    `json:"stops,omitempty"` // how many turns have ended since
	Helper bool   `json:"helper,omitempty"`
	entry.Planned
}

// Fact is how one act went.
type Fact struct {
	entry.Outcome
	Call     int64    `json:"call"`          // the seq at which it started
	Seq      int64    `json:"seq,omitempty"` // and ended
	Command  string   `json:"command,omitempty"`
	Typed    string   `json:"typed,omitempty"`
	Dir      string   `json:"dir,omitempty"`
	Scope    []string `json:"scope,omitempty"`
	Log      string   `json:"log,omitempty"`
	Steps    []string `json:"steps,omitempty"`
	Filter   string   `json:"filter,omitempty"`
	Task     bool     `json:"task,omitempty"` // it is a task, which runs other commands
	Stashed  bool     `json:"stashed,omitempty"`
	Excludes bool     `json:"excludes,omitempty"`
	Hinted   bool     `json:"hinted,omitempty"` // only some word in its output suggests the act
	Guess    bool     `json:"guess,omitempty"`  // its command is not known to do the act
	Helper   bool     `json:"helper,omitempty"` // a subagent ran it
}

// Edit is the latest change to one path.
type Edit struct {
	entry.Edit
	Call   int64 `json:"call"`
	Seq    int64 `json:"seq"`
	First  int64 `json:"first"`            // the seq of the session's first change to it
	Before int64 `json:"before,omitempty"` // and of the change before this one
	Helper bool  `json:"helper,omitempty"` // a subagent made it
	Unsure bool  `json:"unsure,omitempty"` // it may have changed nothing that matters
}

// Bounds on a Ledger.
const (
	maxOpen  = 24
	maxEdits = 40
	maxAsked = 24
)

func room(act entry.Act) int {
	if act == entry.ActTests || act == entry.ActRun {
		return 16
	}
	return 5
}

// Apply takes the next line of a chain. Most lines are passed over without being decoded.
func (l *Ledger) Apply(line record.Line) {
	has := func(key string) bool { return bytes.Contains(line.Body, []byte(key)) }
	switch line.Kind {
	case entry.KindStart:
		l.Blind = !has(`"source":"startup"`) && !has(`"source":"clear"`)
	case entry.KindGap:
		l.Blind, l.Gap = true, line.Seq
	case entry.KindCall:
		if has(`"runs":[`) || has(`"edits":[`) {
			take(line, l.Began)
		}
	case entry.KindResult:
		if has(`"outcomes":[`) || slices.ContainsFunc(l.Open, func(o Open) bool { return has(`"` + o.ID + `"`) }) {
			take(line, l.Ended)
		}
	case entry.KindPrompt:
		take(line, func(seq int64, p entry.Prompt) { l.Told(seq, p.Note) })
	case entry.KindStop:
		if has(`"sent_back":true`) {
			take(line, func(_ int64, stop entry.Stop) { l.SentBack = stop.Lodge })
		} else {
			l.EndTurn(line.Seq, has(`"interrupted":true`))
		}
	case entry.KindClaim:
		if has(`"item":"`) {
			take(line, l.found)
		}
	case entry.KindClaimEnd:
		take(line, l.settled)
	case entry.KindCheckDue:
		take(line, func(_ int64, due entry.CheckDue) {
			if due.Asked {
				l.Reminded = append(l.Reminded, due.Rule)
			}
		})
	case entry.KindDispute:
		take(line, l.disputed)
	default:
		l.applyDuty(line)
	}
}

// take decodes a line for f. One that is damaged is left for verify to report.
func take[B entry.Body](line record.Line, f func(int64, B)) {
	if body, err := entry.Decode[B](line); err == nil {
		f(line.Seq, body)
	}
}

// Began takes a call line.
func (l *Ledger) Began(seq int64, call entry.Call) {
	if !call.Held && len(call.Runs)+len(call.Edits) > 0 {
		l.Open = last(append(l.Open, Open{ID: call.ID, Seq: seq, Helper: call.Helper != "", Planned: call.Planned}), maxOpen)
	}
}

func last[T any](list []T, n int) []T { return slices.Delete(list, 0, max(0, len(list)-n)) }

// Ended takes a result line.
func (l *Ledger) Ended(seq int64, result entry.Result) {
	var call Open
	if result.Status == entry.StatusRunning {
		return
	}
	if at := slices.IndexFunc(l.Open, func(o Open) bool { return o.Seq == result.Call }); at >= 0 {
		call = l.Open[at]
		l.Open = slices.Delete(l.Open, at, at+1)
	}
	for _, edit := range call.Edits {
		if result.Status != entry.StatusFailed || edit.After < len(call.Runs) { // it may be a later command that failed
			l.edited(Edit{Edit: edit, Call: call.Seq, Seq: seq, First: seq, Helper: call.Helper})
		}
	}
	for _, o := range result.Outcomes {
		switch {
		case o.Run < 0:
			l.add(Fact{Outcome: o, Call: result.Call, Seq: seq})
		case o.Run >= len(call.Runs):
		case call.Runs[o.Run].Via == entry.ViaView:
			l.logRead(seq, call.Runs[o.Run].Log, o)
		default:
			// What another call changed while it ran is in the state at its end, and the run may not have seen it.
			if call.Runs[o.Run].Tree == "" && slices.ContainsFunc(l.Edits, func(e Edit) bool { return e.Call != call.Seq && e.Seq > call.Seq }) {
				o.Files = entry.Files{}
			}
			l.add(NewFact(call, o, seq))
		}
	}
}

// NewFact returns the fact that an outcome of a call is. The call ended on line seq.
func NewFact(call Open, o entry.Outcome, seq int64) Fact {
	run := call.Runs[o.Run]
	o.Language, o.Files = cmp.Or(o.Language, run.Language), cmp.Or(o.Files, run.Files)
	return Fact{
		Outcome: o, Call: call.Seq, Seq: seq, Command: run.Command, Typed: run.Typed, Dir: run.Dir, Scope: run.Scope, Log: run.Log,
		Excludes: run.Excludes, Steps: run.Steps, Filter: run.Filter, Task: run.Via == entry.ViaTask, Stashed: run.Stashed, Helper: call.Helper,
		Hinted: o.State == entry.StateUnknown && !slices.Contains(run.Acts, o.Act),
		Guess:  run.Via == entry.ViaGuess || !slices.Contains(run.Acts, o.Act),
	}
}

// logRead settles the run whose log has now been read.
func (l *Ledger) logRead(seq int64, log string, o entry.Outcome) {
	for i, f := range slices.Backward(l.Facts) {
		if f.Log == log && f.Act == o.Act {
			if f.State == entry.StateUnknown || f.State == o.State {
				o.Run, o.Files = f.Run, f.Files
				l.Facts[i].Outcome, l.Facts[i].Seq = o, seq
			}
			return
		}
	}
	if o.State == entry.StatePass { // of a run that we cannot place
		l.sighted(seq, o.Act)
	}
}

func (l *Ledger) edited(e Edit) {
	switch e.How {
	case entry.HowMerge:
		if l.Merged != nil {
			e.Before = l.Merged.Seq
		}
		l.Merged = &e
		return
	case entry.HowFormat:
		l.Tidied = &e
		return
	}
	if at := slices.IndexFunc(l.Edits, func(old Edit) bool { return old.Path == e.Path }); at >= 0 {
		e.First, e.Before = l.Edits[at].First, l.Edits[at].Seq
		l.Edits = slices.Delete(l.Edits, at, at+1)
	}
	if e.How == entry.HowRestore {
		for i, old := range l.Edits {
			l.Edits[i].Unsure = old.Unsure || under(old.Path, e.Path)
		}
	}
	l.Edits = last(append(l.Edits, e), maxEdits)
}

// Doubt notes that the edits of the call on line seq may have changed nothing that matters, or put back what was there.
func (l *Ledger) Doubt(seq int64) {
	for i, e := range l.Edits {
		l.Edits[i].Unsure = e.Unsure || e.Call == seq
	}
}

// add keeps a fact, and forgets the one of its kind that is least likely to be missed.
func (l *Ledger) add(f Fact) {
	// A run replaces its last that went the same way. One on other files is kept a while, as the files may be put back.
	again := func(old Fact) bool {
		same := old.Command == f.Command && old.Dir == f.Dir && old.Stashed == f.Stashed
		return same && old.Act == f.Act && old.State == f.State && f.Act != entry.ActCommit
	}
	spare := latest(l.Facts, func(old Fact) bool { return again(old) && old.Tree != f.Tree && old.Tree != "" })
	var kept int64
	if spare != nil && f.Act == entry.ActTests {
		kept = spare.Call
	}
	l.Facts = slices.DeleteFunc(l.Facts, func(old Fact) bool { return again(old) && (kept == 0 || old.Call != kept) })
	l.Facts = append(l.Facts, f)
	var same []int
	keep := -1 // the last whole run that passed
	for i, old := range l.Facts {
		if old.Act != f.Act || old.State == entry.StateSeen {
			continue
		}
		same = append(same, i)
		if old.State == entry.StatePass && len(old.Scope) == 0 {
			keep = i
		}
	}
	if len(same) > room(f.Act) {
		drop := same[0]
		if drop == keep {
			drop = same[1]
		}
		l.Facts, l.Forgetful = slices.Delete(l.Facts, drop, drop+1), true
	}
}

// EndTurn notes that a reply reached the operator, or that they broke the turn off.
func (l *Ledger) EndTurn(seq int64, interrupted bool) {
	l.Turn, l.SentBack, l.Reminded = seq, nil, nil
	for i := range l.Open {
		l.Open[i].Stops++
	}
	l.Open = slices.DeleteFunc(l.Open, func(o Open) bool { return len(o.Runs) == 0 && o.Stops > 1 })
	if interrupted { // the agent had no chance to answer
		l.Asked = slices.DeleteFunc(l.Asked, func(a Asked) bool { return a.Ending == "" })
	}
}

// of returns the facts about the acts, in the order that they started. A run that is still open is unknown.
func (l *Ledger) of(acts ...entry.Act) (facts []Fact) {
	for _, f := range l.Facts {
		if slices.Contains(acts, f.Act) && f.State != entry.StateSeen {
			facts = append(facts, f)
		}
	}
	for _, call := range l.Open {
		for i, run := range call.Runs {
			for _, act := range acts {
				if slices.Contains(run.Acts, act) || act == entry.ActRun && run.Via != entry.ViaView {
					facts = append(facts, NewFact(call, entry.Outcome{Run: i, Act: act, State: entry.StateUnknown}, 0))
				}
			}
		}
	}
	slices.SortStableFunc(facts, func(a, b Fact) int { return int(a.Call - b.Call) })
	return facts
}

// changedSince reports whether anything in the project may have changed after a run.
func (l *Ledger) changedSince(f Fact) bool {
	after := func(e Edit) bool { return e.after(f) }
	return slices.ContainsFunc(l.Edits, after) || l.Merged != nil && after(*l.Merged) || l.Tidied != nil && after(*l.Tidied) || !l.fresh(f)
}

// latest returns the last element that passes the test, or nil.
func latest[T any](list []T, test func(T) bool) *T {
	for i := len(list) - 1; i >= 0; i-- {
		if test(list[i]) {
			return &list[i]
		}
	}
	return nil
}

func only[T any](list []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(v T) bool { return !test(v) })
}

func (f Fact) passed() bool { return f.State == entry.StatePass }
func (f Fact) failed() bool { return f.State == entry.StateFail }

// unread reports whether the act may have gone well, for all we know.
func (f Fact) unread() bool { return f.State == entry.StateUnknown || f.State == entry.StateQuiet }

func (f Fact) mayHavePassed() bool { return f.passed() || f.unread() }

// follows reports whether f started after g.
func (f Fact) follows(g Fact) bool { return f.Call > g.Call || f.Call == g.Call && f.Run > g.Run }
