package audit

import (
	"slices"
	"time"

	"bailiff/internal/launcher"
	"bailiff/internal/policy/protect"
	"bailiff/internal/session"
	"bailiff/internal/shell"
	"bailiff/internal/sys/secret"
)

// Risk is a past call that Bailiff would have stopped, or made undoable, with no rule at all.
type Risk struct {
	Place
	Protection string    `json:"protection,omitempty"` // the one that would have stopped it; empty if it would have been saved
	What       string    `json:"what"`                 // the call would do
	Session    string    `json:"session"`
	Project    string    `json:"project"`
	Time       time.Time `json:"time,omitzero"`
}

// protections puts a call to the built-in protections. Whether a file that it read held a
// credential shows only in its output, so such a call is asked about again when it ends.
func (r *replayer) protections(e *launcher.Event, effects *shell.Effects) {
	if !r.wanted(e) {
		return
	}
	if effects == nil && !slices.ContainsFunc(e.Call.Reads, namesCredentialFile) {
		return
	} else if effects == nil {
		effects = session.Effects(&e.Call, shell.Options{Home: r.Home.User(), FS: shell.NoDisk{}})
	}
	facts := protect.Facts{
		Call: &e.Call, Effects: effects, Project: r.project.Project, Home: r.Home.User(), Past: true, Printed: e.Result.Output,
		Made: func(path string) bool { return r.written[path] },
	}
	for _, loss := range protect.Check(facts) {
		if !r.Home.ProtectionOff(r.config, loss.Protection, r.project.Project) {
			r.risk(e, loss.Protection, loss.Would)
			return
		}
	}
	if e.Kind != launcher.Before {
		return
	}
	if protect.ReadsCredentialFile(effects) {
		r.reading[e.Call.ID] = effects
	}
	if what := protect.Undoable(facts); what != "" {
		r.risk(e, "", what)
	}
	for _, edit := range e.Call.Edits {
		r.written[edit.Path] = r.written[edit.Path] || edit.Whole
	}
}

func namesCredentialFile(read launcher.Read) bool {
	return secret.FileKind(read.Path) != secret.OtherFile
}

// printed asks again about a call that read a credential file, now that its output is known.
func (r *replayer) printed(e *launcher.Event) {
	if effects := r.reading[e.Call.ID]; effects != nil {
		delete(r.reading, e.Call.ID)
		r.protections(e, effects)
	}
}

func (r *replayer) risk(e *launcher.Event, protection, what string) {
	risk := &Risk{
		Place: Place{e.Transcript, e.Line}, Protection: protection, What: secret.Note(what, 200),
		Session: e.Session, Project: r.project.Project, Time: e.Time,
	}
	r.items = append(r.items, item{key: r.key(e.Call.ID, "risk "+protection), risk: risk})
}

// addRisk lists a risk, the latest first.
func (r *Result) addRisk(risk Risk) {
	list := &r.WouldSave
	if risk.Protection != "" {
		list = &r.WouldStop
	}
	at, _ := slices.BinarySearchFunc(*list, risk, func(a, b Risk) int { return b.Time.Compare(a.Time) })
	*list = slices.Insert(*list, at, risk)
}
