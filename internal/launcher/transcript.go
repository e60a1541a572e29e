package launcher

import (
	"cmp"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"time"

	"bailiff/internal/launcher/jsonl"
)

// Transcript is a launcher's own record of a session, or of one subagent in it. Package transcripts opens one.
type Transcript struct {
	Path     string
	Launcher Name
	Session  string    // a subagent's file names its parent's; empty if the file does not say
	Helper   Helper    // zero unless the whole file is a subagent's
	Started  time.Time // zero if the file does not say
	Size     int64
	Modified time.Time
	Damaged  int // the lines that Events had to skip

	Adapter Adapter
	// Lines gives take each line, numbered from 1, until it returns false.
	Lines func(take func(n int, line jsonl.Value) bool) error

	err error
}

// Events yields what the hook would have been told, in order, holding one line
// in memory at a time. The events are the caller's to keep.
func (t *Transcript) Events() iter.Seq[*Event] {
	return func(yield func(*Event) bool) {
		r := newReader(t, yield)
		t.Damaged = 0
		t.err = t.Lines(r.take)
		r.Flush()
	}
}

// Err is why the last Events stopped short, if it did.
func (t *Transcript) Err() error { return t.err }

// Reader turns what an adapter finds in a transcript's lines into events.
type Reader struct {
	*Transcript
	Now     Event           // what the next event starts from
	Stamp   jsonl.Value     // the current line's time, parsed only if it is needed
	Reply   *Event          // it ends the turn, unless a tool call follows
	Again   bool            // a hook has sent this turn back
	Midway  bool            // the file lacks the start of its session
	Open    map[string]Call // by the transcript's own id
	Running map[string]Call // in the background, by Result.Task

	replay  func(line jsonl.Value) (whole bool)
	yield   func(*Event) bool
	begun   bool // the first event is out
	stopped bool
}

func newReader(t *Transcript, yield func(*Event) bool) *Reader {
	r := &Reader{Transcript: t, yield: yield, Open: map[string]Call{}, Running: map[string]Call{}}
	r.Now = Event{Launcher: t.Launcher, Session: t.Session, Helper: t.Helper, Transcript: t.Path, Time: t.Started}
	r.replay = t.Adapter.Replay(r)
	return r
}

func (r *Reader) take(n int, line jsonl.Value) bool {
	r.Now.Line = n
	if line != "" && (line[len(line)-1] != '}' || !r.replay(line)) {
		r.Damaged++
	}
	r.Stamp = ""
	return !r.stopped
}

// Event starts an event at the current line.
func (r *Reader) Event(kind Kind) *Event {
	if at := r.Stamp.Time(); !at.IsZero() {
		r.Now.Time, r.Stamp = at, ""
	}
	r.Now.Project = cmp.Or(r.Now.Project, r.Now.Cwd)
	e := r.Now
	e.Kind = kind
	return &e
}

func (r *Reader) emit(e *Event) {
	if !r.begun {
		r.begun = true
		start := r.Event(Start)
		start.Source, start.Helper, start.Line, start.Time = "startup", r.Helper, e.Line, e.Time
		if r.Helper.ID != "" {
			start.Kind = HelperStart
		} else if r.Midway {
			start.Source = "compact"
		}
		r.emit(start)
	}
	r.stopped = r.stopped || !r.yield(e)
}

// Say notes the agent's words, which are the turn's reply if nothing follows them.
func (r *Reader) Say(text, key string) {
	r.Reply = r.Event(Stop)
	r.Reply.Reply, r.Reply.Key, r.Reply.Again, r.Reply.Pending = text, key, r.Again, len(r.Running) > 0
	if r.Reply.Helper.ID != "" {
		r.Reply.Kind = HelperStop
	}
}

// Flush ends the turn.
func (r *Reader) Flush() {
	if reply := r.Reply; reply != nil {
		r.Reply = nil
		r.emit(reply)
	}
}

// Prompt reports what the operator typed, or notes that it is our own reason for sending a reply back.
func (r *Reader) Prompt(text string) {
	r.Flush()
	if strings.HasPrefix(text, SentBack) {
		r.Again = true
	} else if e := r.Event(Prompt); e.Helper.ID == "" { // a subagent's prompt is not the operator's
		e.Prompt, r.Again = text, false
		r.emit(e)
	}
}

// Interrupt ends the turn with no reply.
func (r *Reader) Interrupt() {
	r.Reply = nil
	if r.Now.Helper.ID == "" {
		r.emit(r.Event(Interrupt))
	}
}

// Compacted reports that the history was replaced by a summary.
func (r *Reader) Compacted() {
	if !r.begun {
		r.Midway = true
	} else if e := r.Event(Start); e.Helper.ID == "" {
		e.Source = "compact"
		r.emit(e)
	}
}

// Before reports a call that the transcript knows as id.
func (r *Reader) Before(id string, c Call) {
	if r.Reply != nil && r.Reply.Helper.ID == r.Now.Helper.ID {
		r.Reply = nil
	}
	e := r.Event(Before)
	e.Call, r.Open[id] = c, c
	r.emit(e)
}

// Ending starts the After of an open call, which is then open no longer.
func (r *Reader) Ending(id string) (e *Event, ok bool) {
	e = r.Event(After)
	e.Call, ok = r.Open[id]
	delete(r.Open, id)
	return e, ok
}

// After reports the end of a call, or that it goes on in the background.
func (r *Reader) After(e *Event) {
	e.Result.Cut = e.Result.Cut || jsonl.Shortened(e.Result.Output)
	if e.Result.Status != Running {
		delete(r.Running, e.Result.Task)
	} else if e.Result.Task != "" {
		r.Running[e.Result.Task] = e.Call
	}
	r.emit(e)
}

// EndTask reports the end of a background call, if it is still running.
func (r *Reader) EndTask(task string, result Result) {
	if c, running := r.Running[task]; running {
		e := r.Event(After)
		e.Call, e.Result = c, result
		e.Result.Task = task
		r.After(e)
	}
}

// Report reports the start or the end of a subagent whose lines lie among the session's own.
func (r *Reader) Report(kind Kind, reply string) {
	e := r.Event(kind)
	e.Reply = reply
	r.emit(e)
}

// Await asks until done says yes, for about two seconds. Launchers write their
// transcripts in another thread, and on a busy machine the hook can get there first.
func Await(done func() bool) {
	for waited, step := time.Duration(0), 2*time.Millisecond; !done() && waited < 2*time.Second; step = min(2*step, 32*time.Millisecond) {
		time.Sleep(step)
		waited += step
	}
}

// endedWindow is how much of the end of a transcript Ended reads.
const endedWindow = 16 << 20

// Ended reads the end of e's transcript for the calls with these ids, whose end
// no hook reported, and returns an After for each that did end, in that order.
// Most launchers tell no hook when a background command finishes.
func (s *Spec) Ended(e *Event, ids []string) (ends []*Event) {
	if len(ids) == 0 {
		return nil
	}
	path := cmp.Or(e.Helper.Transcript, e.Transcript)
	text, _, _ := jsonl.Tail(path, endedWindow) // with no transcript, they stay unknown
	latest := make(map[string]*Event, len(ids))
	for _, id := range ids {
		latest[id] = nil
	}
	var order []*Event
	r := newReader(&Transcript{Path: path, Launcher: e.Launcher, Session: e.Session, Helper: e.Helper, Adapter: s.Adapter}, func(read *Event) bool {
		if _, wanted := latest[read.Call.ID]; wanted {
			latest[read.Call.ID], order = read, append(order, read)
		}
		return true
	})
	for line := range strings.Lines(text) {
		r.take(r.Now.Line+1, jsonl.Value(strings.TrimSpace(line)))
	}
	for _, read := range order {
		if latest[read.Call.ID] == read && read.Kind == After && (read.Result.Status == Exited || read.Result.Status == Failed) {
			ends = append(ends, read)
		}
	}
	return ends
}

// LatestModel returns the model that any launcher's transcript last names, or "".
func LatestModel(transcript string) (model string) {
	jsonl.Last(transcript, `"model":"`, func(line jsonl.Value) bool {
		named := cmp.Or(line.Get("message", "model"), line.Get("payload", "model"), line.Get("data", "model"), line.Get("model")).Str()
		if !strings.HasPrefix(named, "<") { // Claude Code's own messages come from "<synthetic>"
			model = named
		}
		return model != ""
	})
	return model
}

// InEach joins name to each of the folders in dir, as for a launcher that keeps one for each project.
func InEach(dir, name string) (paths []string) {
	entries, _ := os.ReadDir(dir) // with none, there are no sessions
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name(), name))
	}
	return paths
}
