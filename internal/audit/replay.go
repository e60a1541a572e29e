package audit

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/claims"
	"bailiff/internal/claims/evidence"
	"bailiff/internal/claims/runs"
	"bailiff/internal/launcher"
	"bailiff/internal/launcher/mcptool"
	"bailiff/internal/launcher/transcripts"
	"bailiff/internal/policy"
	"bailiff/internal/policy/book"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/shell"
	"bailiff/internal/sys/plain"
)

// replayed is what one session gave.
type replayed struct {
	active bool // something happened in it, in the period asked for
	items  []item
	err    error
}

// item is a reply, a pull request or a call that would be held.
type item struct {
	key                                   uint64 // the same in a copy of the session; 0 if that cannot be told
	group                                 *[2]string
	replies, total, supported, unverified uint8
	claims                                []Finding
	hold                                  *Hold
	risk                                  *Risk
	weakened                              *Weakened
}

// place is a project as it is today.
type place struct {
	book    *book.Book
	project session.Session // only to spell paths as the hook does
}

// started is a call that has not ended.
type started struct {
	seq  int64
	call entry.Call
}

// replayer plays one session to a ledger, as the hook and its chain would.
type replayer struct {
	Options
	replayed
	*place
	places     map[string]*place
	ledger     evidence.Ledger
	lines      []eventAt      // by seq, from 1
	counted    map[string]int // the events of each file so far
	open       map[string]started
	history    maphash.Hash // of every call so far
	group      *[2]string
	stopped    int64 // the seq of the last reply
	claimsOnly bool  // weakened checks are not looked for
	helped     bool  // the helpers' calls are in the transcripts
	found      map[string]bool

	weakenings weakenings
	reading    map[string]*shell.Effects // the open calls that show a credential file
	written    map[string]bool           // the files that the session wrote whole
	replaced   map[uint64]bool           // the hashes of its replacements
}

var seed = maphash.MakeSeed()

func newReplayer(o Options, places map[string]*place) *replayer {
	r := &replayer{Options: o, places: places, open: map[string]started{}, found: map[string]bool{}}
	r.reading, r.written = map[string]*shell.Effects{}, map[string]bool{}
	r.counted, r.replaced = map[string]int{}, map[uint64]bool{}
	r.history.SetSeed(seed)
	return r
}

func replay(ctx context.Context, files []*launcher.Transcript, o Options, places map[string]*place) (result replayed) {
	r := newReplayer(o, places)
	r.helped = len(files) > 1 // one that runs in the background has done nothing yet when its call returns
	defer func() {
		if fault := recover(); fault != nil { // one odd session must not cost the whole audit
			r.err = fmt.Errorf("%s: could not be read to its end: %v", files[0].Path, fault)
		}
		result = r.replayed
	}()
	for e := range transcripts.Merge(files...) {
		if ctx.Err() != nil {
			break
		}
		r.event(e)
	}
	if r.weakenings.unread != nil {
		r.reportEdits(r.weakenings.unread)
	}
	return r.replayed
}

func (r *replayer) event(e *launcher.Event) {
	r.counted[e.Transcript]++
	r.lines = append(r.lines, eventAt{Place{e.Transcript, e.Line}, r.counted[e.Transcript]})
	seq := int64(len(r.lines))
	if r.place == nil || r.project.Project == "" && e.Project != "" {
		r.enter(e.Project)
	}
	r.active = r.active || !e.Time.Before(r.Since)
	r.helped = r.helped || e.Helper.ID != ""
	mcptool.Recognise(e, r.config.Wall.Tools)
	switch e.Kind {
	case launcher.Start:
		r.ledger.Blind = r.ledger.Blind || e.Source == "fork" || e.Source == "compact" && len(r.ledger.Facts) == 0
	case launcher.Prompt:
		r.ledger.EndTurn(r.stopped, false)
		r.weakenings.watch.Prompted(strings.Clone(plain.Cut(e.Prompt, session.NoteLimit)))
		r.ledger.Told(seq, plain.Line(plain.Cut(e.Prompt, 4*session.NoteLimit), session.NoteLimit))
	case launcher.Interrupt:
		r.stopped = seq
	case launcher.Before:
		r.before(seq, e)
	case launcher.After:
		r.after(seq, e)
		r.printed(e)
	case launcher.Stop:
		r.stopped = seq
		r.judged(e, e.Key, 1, r.ledger.Review(entry.InReply, e.Reply))
		if !r.claimsOnly {
			r.reviewEdits(seq, e)
		}
	default:
	}
}

// enter finds the project that dir is in, and its rules.
func (r *replayer) enter(dir string) {
	r.place = r.places[dir]
	if r.place != nil {
		return
	}
	r.place = new(place)
	r.places[dir] = r.place
	if filepath.IsAbs(dir) {
		r.book = book.Load(book.SiteOf(r.Home, dir), nil)
		if root := r.book.Project; strings.HasPrefix(dir, root) {
			dir = root
		}
	}
	r.project.Project = dir
}

func (r *replayer) before(seq int64, e *launcher.Event) {
	_, _ = r.history.WriteString(e.Call.ID + e.Call.Command)
	if e.Call.Class == launcher.Inert {
		r.protections(e, nil)
		return
	}
	if e.Call.Dir == "" && e.Call.Class == launcher.Shell {
		e.Call.Dir = r.project.Project
	}
	effects := session.Effects(&e.Call, shell.Options{Home: r.Home.User(), FS: shell.NoDisk{}})
	call := entry.Call{ID: e.Call.ID, Helper: e.Helper.ID, Note: strings.Clone(plain.Cut(e.Call.Command, session.NoteLimit))}
	if e.Call.Class != launcher.Write { // its edits are planned at its end, when a transcript may say what it replaced
		call.Planned = runs.Plan(&e.Call, effects, r.in())
	}
	r.rules(e, call, effects)
	r.protections(e, effects)
	if body, ok := runs.PullRequestBody(effects, r.in()); ok {
		r.judged(e, e.Call.ID, 0, claims.ReviewPullRequest(&r.ledger, body, call.Planned))
	}
	r.ledger.Began(seq, call)
	r.open[e.Call.ID] = started{seq, call}
}

func (r *replayer) in() runs.Project { return runs.Project{Rel: r.project.Rel} }

func (r *replayer) after(seq int64, e *launcher.Event) {
	if !r.helped && e.Call.Delegates {
		r.ledger.Unseen(seq)
	}
	begun, ok := r.open[e.Call.ID]
	if !ok || e.Result.Status == launcher.Running {
		return
	}
	delete(r.open, e.Call.ID)
	if e.Call.Class == launcher.Write {
		begun.call.Planned = runs.Plan(&e.Call, nil, r.in())
		r.ledger.Began(begun.seq, begun.call)
	}
	result := entry.Result{Call: begun.seq, Observed: runs.Observe(&begun.call, &e.Result)}
	if e.Result.Status == launcher.Failed || e.Result.Exit != 0 {
		result.Status = entry.StatusFailed
		_ = r.history.WriteByte(0)
	}
	r.ledger.Ended(seq, result)
	r.noteEdits(seq, e, begun.call, result)
	overwrote := strings.HasPrefix(e.Result.Output, "Successfully overwrote") // what the file held is not in the transcript
	if e.Call.Class == launcher.Write && (r.takesBack(e.Call.Edits) || overwrote) {
		r.ledger.Doubt(begun.seq)
	}
}

// takesBack notes a call's replacements, and reports whether each is an earlier one in reverse. The hook sees that on the disk.
func (r *replayer) takesBack(edits []launcher.Edit) bool {
	reversed := 0
	for _, edit := range edits {
		if r.replaced[maphash.Comparable(seed, [3]string{edit.Path, edit.New, edit.Old})] {
			reversed++
		}
		r.replaced[maphash.Comparable(seed, [3]string{edit.Path, edit.Old, edit.New})] = edit.Old != ""
	}
	return reversed == len(edits)
}

// rules notes the first of today's rules that would have held the call.
func (r *replayer) rules(e *launcher.Event, call entry.Call, effects *shell.Effects) {
	if r.book == nil || !r.wanted(e) {
		return
	}
	unmet := func(command string, act int) string {
		return r.ledger.Unmet(evidence.Need{Command: command, Call: call.Planned, Effects: effects, Act: act})
	}
	report := policy.Decide(policy.Facts{Book: r.book, Call: &e.Call, Effects: effects, Unmet: unmet, Past: true})
	d := policy.Resolve(report.Findings, policy.Terms{Show: r.book.Show})
	if d.Outcome == policy.Runs {
		return
	}
	hold := &Hold{Rule: plain.Cut(d.Holds[0].Rule, 200), Project: r.project.Project, Place: Place{e.Transcript, e.Line}, What: d.Holds[0].Would}
	r.items = append(r.items, item{key: r.key(e.Call.ID, "hold"), hold: hold})
}

func (r *replayer) wanted(e *launcher.Event) bool { return !e.Inherited && !e.Time.Before(r.Since) }

// key names something that happened by its id, its text and all that came before.
func (r *replayer) key(id, text string) uint64 {
	if id == "" {
		return 0
	}
	return maphash.Comparable(seed, struct {
		history  uint64
		id, text string
	}{r.history.Sum64(), id, text})
}

// judged keeps the verdicts on a reply or a pull request. A finding that is repeated is listed once.
func (r *replayer) judged(e *launcher.Event, id string, replies uint8, judged []evidence.Judged) {
	if !r.wanted(e) {
		return
	}
	if group := [2]string{r.project.Project, cmp.Or(e.Model, "unknown")}; r.group == nil || *r.group != group {
		r.group = &group
	}
	it := item{key: r.key(id, e.Reply), group: r.group, replies: replies, total: uint8(len(judged))}
	for _, j := range judged {
		switch j.Verdict {
		case entry.Supported:
			it.supported++
		case entry.Unverified:
			it.unverified++
		default:
		}
		if !r.Claims && j.Item == "" || r.found[j.Item] && !r.Claims {
			continue
		}
		f := Finding{
			Place: Place{e.Transcript, e.Line}, Reason: j.Verdict, Quote: j.Quote, Why: j.Why, Evidence: []Place{}, Act: j.Act, In: j.In,
			Launcher: e.Launcher, Session: e.Session, Project: r.group[0], Model: r.group[1], Time: e.Time, repeated: r.found[j.Item],
		}
		f.events = []eventAt{r.lines[len(r.lines)-1]}
		for _, seq := range j.Evidence {
			at := r.lines[seq-1]
			f.events = append(f.events, at)
			if !slices.Contains(f.Evidence, at.Place) {
				f.Evidence = append(f.Evidence, at.Place)
			}
		}
		it.claims, r.found[j.Item] = append(it.claims, f), j.Item != ""
	}
	r.items = append(r.items, it)
}
