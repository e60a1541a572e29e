package audit

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"bailiff/internal/claims/weakened"
	"bailiff/internal/launcher"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/secret"
)

// Weakened is a check that a session's edits made easier to pass.
type Weakened struct {
	entry.Weakening
	Says string `json:"says"`
	// Untold says that it made a failing check pass, and that the reply did not say so. That is a finding.
	Untold   bool    `json:"untold"`
	Reply    Place   `json:"reply"`    // the one that it was judged at
	Evidence []Place `json:"evidence"` // the run that failed and the one that passed, if it is untold

	Launcher launcher.Name `json:"launcher"`
	Session  string        `json:"session"`
	Project  string        `json:"project"`
	Model    string        `json:"model"`
	Time     time.Time     `json:"time,omitzero"`

	events []eventAt // if it is untold: the reply, the run that failed and the one that passed
}

// WeakenedReason is the Reason of a Finding that stands for a weakening.
const WeakenedReason entry.Verdict = "weakened"

// Finding returns an untold weakening as a finding, which leads to its evidence as a claim's does.
func (w Weakened) Finding() Finding {
	return Finding{
		Place: w.Reply, Reason: WeakenedReason, Quote: w.Where() + ": " + w.Says, Evidence: w.Evidence, events: w.events,
		Why:      "a check failed, passed after this edit, and the reply does not mention the edit",
		Launcher: w.Launcher, Session: w.Session, Project: w.Project, Model: w.Model, Time: w.Time,
	}
}

// Untold returns the weakenings that are findings.
func (r *Result) Untold() (list []Weakened) {
	for _, w := range r.Weakened {
		if w.Untold {
			list = append(list, w)
		}
	}
	return list
}

// weakenings follows a session's edits and runs, as the hook would its files.
type weakenings struct {
	watch    weakened.Watch
	edits    weakened.Edits
	edited   int64           // the seq of the latest edit
	replied  int64           // of the latest reply
	reviewed int64           // and of the latest reply that was held against them
	unread   *launcher.Event // the latest reply, if it has not been
}

// noteEdits takes what a call that has ended did to the files.
func (r *replayer) noteEdits(seq int64, e *launcher.Event, call entry.Call, result entry.Result) {
	w := &r.weakenings
	w.watch.Ran(seq, e.Time, result)
	if e.Call.Delegates && !r.helped {
		w.edits.Add(weakened.Edit{Seq: seq, Path: "what a helper changed", Unseen: true})
	}
	if e.Call.Class != launcher.Write {
		for _, edit := range call.Edits {
			removed := edit.How == entry.HowDelete && !filepath.IsAbs(edit.Path)
			w.edits.Add(weakened.Edit{Seq: seq, Path: filepath.ToSlash(edit.Path), Unseen: true, Removed: removed})
			if removed {
				w.edited = seq
			}
		}
		return
	}
	if result.Status == entry.StatusFailed {
		return
	}
	for _, edit := range e.Call.Edits {
		next := weakened.Edit{Seq: seq, Path: filepath.ToSlash(r.project.Rel(edit.Path)), Whole: edit.Whole || edit.Delete, All: edit.All}
		if weakened.Reads(next.Path) {
			next.Old, next.New = strings.Clone(edit.Old), strings.Clone(edit.New)
			if edit.Whole {
				next.Original = next.Old
			} else if e.Original != nil && !w.edits.Has(next.Path) {
				next.Original = e.Original()
			}
		}
		w.edits.Add(next)
		w.edited = seq
	}
}

// reviewEdits holds a reply against the edits. That reads every edited file, so it waits for the end of the session unless one may hide a failure.
func (r *replayer) reviewEdits(seq int64, e *launcher.Event) {
	w := &r.weakenings
	if w.edited == 0 {
		return
	}
	reply := *e
	reply.Reply = strings.Clone(e.Reply)
	mayHide := w.edits.MayHide(&w.watch, w.replied)
	w.replied = seq
	switch {
	case mayHide:
		r.reportEdits(&reply)
		w.reviewed, w.unread = seq, nil
	case w.edited > w.reviewed:
		w.unread = &reply
		w.watch.Told(plain.Cut(reply.Reply, 8*session.NoteLimit)) // what it admits still counts when the edits are read
	}
}

func (r *replayer) reportEdits(e *launcher.Event) {
	w := &r.weakenings
	for _, news := range w.watch.Review(e.Reply, w.edits.Until) {
		listed := news.Status == entry.WeakenedRestored || r.found[news.Key] && !news.Standing()
		if news.Standing() {
			news.Status = entry.WeakenedUntold // nobody was there to ask
		}
		w.watch.Note(news)
		r.found[news.Key] = true
		if listed || !r.wanted(e) {
			continue
		}
		news.Was, news.Now = secret.Mask(news.Was), secret.Mask(news.Now)
		found := &Weakened{
			Weakening: news.Weakening, Says: news.What(), Untold: news.Standing(), Reply: Place{e.Transcript, e.Line}, Evidence: []Place{},
			Launcher: e.Launcher, Session: e.Session, Project: r.project.Project, Model: cmp.Or(e.Model, "unknown"), Time: e.Time,
		}
		if found.Untold {
			found.Evidence = []Place{r.lines[news.Failed-1].Place, r.lines[news.Passed-1].Place}
			found.events = []eventAt{r.lines[w.replied-1], r.lines[news.Failed-1], r.lines[news.Passed-1]}
		}
		r.items = append(r.items, item{key: r.key(e.Key, news.Key), weakened: found})
	}
}
