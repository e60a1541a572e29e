package launcher

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"
)

// sniffLines is how far into a file its format must show.
const sniffLines = 200

// ErrUnknownFormat reports a file that is not a transcript of any launcher we know.
var ErrUnknownFormat = errors.New("not a transcript of Claude Code, Codex or Gemini CLI")

// Transcript is a launcher's own record of a session, or of one subagent in it.
type Transcript struct {
	Path     string
	Launcher Name
	Session  string    // a subagent's file names its parent's; empty if the file does not say
	Helper   Helper    // zero unless the whole file is a subagent's
	Started  time.Time // zero if the file does not say
	Damaged  int       // the lines that Events had to skip

	whole bool // one JSON value, rather than one to a line
	err   error
}

// OpenTranscript recognises a transcript by its content. It keeps nothing open.
func OpenTranscript(path string) (*Transcript, error) {
	t := &Transcript{Path: path}
	err := eachLine(path, func(n int, line value) bool {
		t.whole = n == 1 && line == "{"
		if t.whole {
			return false
		}
		return !t.sniff(line) && n < sniffLines
	})
	if err == nil && t.whole {
		var text string
		if text, _, err = tail(path, maxLine); err == nil {
			sniffGemini(t, value(strings.TrimPrefix(text, "\ufeff")))
		}
	}
	if err == nil && t.Launcher == "" {
		err = fmt.Errorf("%s: %w", path, ErrUnknownFormat)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// sniff learns what it can from one of the first lines, and reports whether that is all there is to learn.
func (t *Transcript) sniff(line value) bool {
	return t.Launcher == "" && (sniffGemini(t, line) || sniffCodex(t, line)) || sniffClaude(t, line)
}

// Err is why the last Events stopped short, if it did.
func (t *Transcript) Err() error { return t.err }

// Events yields what the hook would have been told, in order, holding one line
// in memory at a time. The events are the caller's to keep.
func (t *Transcript) Events() iter.Seq[*Event] {
	return func(yield func(*Event) bool) {
		r := newReader(t, yield)
		t.Damaged = 0
		if t.whole {
			var text string
			text, _, t.err = tail(t.Path, maxLine)
			r.take(1, value(strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))))
		} else {
			t.err = eachLine(t.Path, r.take)
		}
		r.flush()
	}
}

// reader is what the three formats share.
type reader struct {
	*Transcript
	format  func(line value) (whole bool)
	yield   func(*Event) bool
	stopped bool

	now     Event           // what the next event starts from
	stamp   value           // the current line's time, parsed only if it is needed
	begun   bool            // the first event is out
	reply   *Event          // it ends the turn, unless a tool call follows
	again   bool            // a hook has sent this turn back
	open    map[string]Call // by the transcript's own id
	running map[string]Call // in the background, by Result.Task
}

func newReader(t *Transcript, yield func(*Event) bool) *reader {
	r := &reader{Transcript: t, yield: yield, open: map[string]Call{}, running: map[string]Call{}}
	r.now = Event{Launcher: t.Launcher, Session: t.Session, Helper: t.Helper, Transcript: t.Path, Time: t.Started}
	switch t.Launcher {
	case Codex:
		r.format = newCodexReader(r).line
	case Gemini:
		r.format = newGeminiReader(r).line
	default:
		r.format = newClaudeReader(r).line
	}
	return r
}

func (r *reader) take(n int, line value) bool {
	r.now.Line = n
	if line != "" && (line[len(line)-1] != '}' || !r.format(line)) {
		r.Damaged++
	}
	r.stamp = ""
	return !r.stopped
}

// event starts an event at the current line.
func (r *reader) event(kind Kind) *Event {
	if at := r.stamp.time(); !at.IsZero() {
		r.now.Time, r.stamp = at, ""
	}
	r.now.Project = cmp.Or(r.now.Project, r.now.Cwd)
	e := r.now
	e.Kind = kind
	return &e
}

func (r *reader) emit(e *Event) {
	if !r.begun {
		r.begun = true
		start := r.event(Start)
		start.Source, start.Helper, start.Line, start.Time = "startup", r.Helper, e.Line, e.Time
		if r.Helper.ID != "" {
			start.Kind = HelperStart
		}
		r.emit(start)
	}
	r.stopped = r.stopped || !r.yield(e)
}

// say notes the agent's words, which are the turn's reply if nothing follows them.
func (r *reader) say(text, key string) {
	r.reply = r.event(Stop)
	r.reply.Reply, r.reply.Key, r.reply.Again, r.reply.Pending = text, key, r.again, len(r.running) > 0
	if r.reply.Helper.ID != "" {
		r.reply.Kind = HelperStop
	}
}

// flush ends the turn.
func (r *reader) flush() {
	if reply := r.reply; reply != nil {
		r.reply = nil
		r.emit(reply)
	}
}

func (r *reader) prompt(text string) {
	r.flush()
	if e := r.event(Prompt); e.Helper.ID == "" { // a subagent's prompt is not the operator's
		e.Prompt, r.again = text, false
		r.emit(e)
	}
}

func (r *reader) interrupt() {
	r.reply = nil
	if r.now.Helper.ID == "" {
		r.emit(r.event(Interrupt))
	}
}

func (r *reader) compacted() {
	if e := r.event(Start); e.Helper.ID == "" && r.begun {
		e.Source = "compact"
		r.emit(e)
	}
}

// before reports a call that the transcript knows as id.
func (r *reader) before(id string, c Call) {
	if r.reply != nil && r.reply.Helper.ID == r.now.Helper.ID {
		r.reply = nil
	}
	e := r.event(Before)
	e.Call, r.open[id] = c, c
	r.emit(e)
}

// ending starts the After of an open call, which is then open no longer.
func (r *reader) ending(id string) (e *Event, ok bool) {
	e = r.event(After)
	e.Call, ok = r.open[id]
	delete(r.open, id)
	return e, ok
}

func (r *reader) after(e *Event) {
	e.Result.Cut = e.Result.Cut || len(e.Result.Output) > keptEnds/8 && strings.Contains(e.Result.Output, omitted)
	if e.Result.Status != Running {
		delete(r.running, e.Result.Task)
	} else if e.Result.Task != "" {
		r.running[e.Result.Task] = e.Call
	}
	r.emit(e)
}

// endedWindow is how much of the end of a transcript Ended reads.
const endedWindow = 16 << 20

// Ended reads the end of e's transcript for the calls with these ids, whose end
// no hook reported, and returns an After for each that did end, in that order.
// Codex and Gemini tell no hook when a background command finishes.
func Ended(e *Event, ids []string) (ends []*Event) {
	if len(ids) == 0 {
		return nil
	}
	path := cmp.Or(e.Helper.Transcript, e.Transcript)
	text, _, _ := tail(path, endedWindow) // with no transcript, they stay unknown
	latest := make(map[string]*Event, len(ids))
	for _, id := range ids {
		latest[id] = nil
	}
	var order []*Event
	r := newReader(&Transcript{Path: path, Launcher: e.Launcher, Session: e.Session, Helper: e.Helper}, func(read *Event) bool {
		if _, wanted := latest[read.Call.ID]; wanted {
			latest[read.Call.ID], order = read, append(order, read)
		}
		return true
	})
	for line := range strings.Lines(text) {
		r.take(r.now.Line+1, value(strings.TrimSpace(line)))
	}
	for _, read := range order {
		if latest[read.Call.ID] == read && read.Kind == After && (read.Result.Status == Exited || read.Result.Status == Failed) {
			ends = append(ends, read)
		}
	}
	return ends
}
