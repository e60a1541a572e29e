package web

import (
	"cmp"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"bailiff/internal/claims/weakened"
	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/sys/secret"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/tree"
	"bailiff/internal/tree/patch"
	"bailiff/internal/tree/undo"
)

const (
	shownCalls     = 200
	shownFiles     = 300
	shownDiffLines = 6000 // on one page, of all its files together
)

// selection is the calls and the file that a page of changes or an undo is about.
type selection struct {
	Session string
	Call    string // if it is empty, the whole session
	Turn    bool   // the call's whole turn
	Path    string // only this file
}

func selectionIn(r *http.Request) selection {
	return selection{Session: r.FormValue("session"), Call: r.FormValue("id"), Turn: r.FormValue("turn") != "", Path: r.FormValue("path")}
}

// request is the selection as `bailiff changes` and `bailiff undo` would put it.
func (s selection) request() (undo.Request, error) {
	id, isSession := home.ParseRef(s.Session)
	request := undo.Request{ID: s.Call}
	if isSession {
		request.Within = id
	}
	switch {
	case s.Call == "" && !isSession:
		return request, courtapi.Invalid("Choose a session or a call first.")
	case s.Call == "":
		request.ID, request.Span = id.String(), undo.Session
	case s.Turn:
		request.Span = undo.Turn
	}
	if s.Path != "" {
		request.Paths = []string{s.Path}
	}
	return request, nil
}

// Query spells the selection for a link, from its question mark on.
func (s selection) Query() string {
	query := url.Values{}
	for name, value := range map[string]string{"session": s.Session, "id": s.Call, "path": s.Path} {
		if value != "" {
			query.Set(name, value)
		}
	}
	if s.Turn {
		query.Set("turn", "1")
	}
	return "?" + query.Encode()
}

// store opens the saved files. Each request has its own, since a store serves one goroutine.
func (l *Local) store() *tree.Store {
	config, _ := l.machine.Home.Config() // a mistake in the settings must not stand between anyone and their files
	store := tree.Open(l.machine.Home, config.Undo)
	store.Patient = true
	return store
}

func (l *Local) changes(r *http.Request) (*page, error) {
	chosen := selectionIn(r)
	_, s, err := l.find(chosen.Session)
	if err != nil {
		return nil, err
	}
	request, err := chosen.request()
	if err != nil {
		return nil, err
	}
	store, whole := l.store(), selection{Session: chosen.Session}
	d := data{"Session": s, "Chosen": chosen, "Whole": whole, "Saving": store.Limits.Enabled, "Days": int(store.Limits.Keep.Hours() / 24)}
	p := &page{Name: "changes", Title: "What changed", Tab: "/sessions", Data: d}
	found, err := undo.Changes(store, request)
	if errors.Is(err, undo.ErrNothing) {
		return p, nil
	} else if err != nil {
		return nil, err
	}
	listed, err1 := undo.ListOn(found.Timeline, undo.Request{ID: s.Ref, Within: request.Within}, shownCalls)
	weakenings, err2 := weakened.InCalls(found.Timeline, found.Calls, found.Files)
	shown := found.Files[:min(len(found.Files), shownFiles)]
	files, room := make([]changedFile, len(shown)), shownDiffLines
	for i, f := range patch.Of(store, shown) {
		files[i] = changedFile{File: f, Alone: chosen}
		files[i].Alone.Path = shown[i].Path
		room -= files[i].read(weakenings, room)
	}
	d["Turns"], d["Capped"] = turnsOf(whole, listed, l.prompts(request.Within)), len(listed) == shownCalls
	d["Files"], d["MoreFiles"], d["Weakened"] = files, len(found.Files)-len(shown), someOf(weakenings, pageSize)
	return p, errors.Join(err1, err2)
}

// changedTurn is the calls that changed something between two prompts, the latest first.
type changedTurn struct {
	Prompt string // that began it
	Only   selection
	Calls  []changedCall
}

type changedCall struct {
	undo.CallSummary
	Only selection
}

// prompts returns a session's prompts, as far as its chain can be read. They only name the turns.
func (l *Local) prompts(id home.SessionID) (prompts []*row) {
	s, err := session.Open(l.machine.Home, id)
	if err != nil {
		return nil
	}
	for line, err := range s.Lines(entry.KindPrompt) {
		if err == nil {
			prompts = append(prompts, newRow(line))
		}
	}
	return prompts
}

// turnsOf groups calls, which come latest first, by the prompt before them.
func turnsOf(whole selection, calls []undo.CallSummary, prompts []*row) (turns []*changedTurn) {
	for i, c := range calls {
		for len(prompts) > 0 && prompts[len(prompts)-1].Time.After(c.Time) {
			prompts = prompts[:len(prompts)-1]
		}
		only := selection{Session: whole.Session, Call: c.ID}
		if i == 0 || calls[i-1].Turn != c.Turn {
			turn := &changedTurn{Prompt: "A turn with no prompt", Only: selection{Session: whole.Session, Call: c.ID, Turn: true}}
			if len(prompts) > 0 {
				turn.Prompt = prompts[len(prompts)-1].Text
			}
			turns = append(turns, turn)
		}
		turn := turns[len(turns)-1]
		turn.Calls = append(turn.Calls, changedCall{c, only})
	}
	return turns
}

// changedFile is a file's change, ready to show.
type changedFile struct {
	patch.File
	Alone      selection // selects only it
	Lines      []diffLine
	Unshown    int // lines that the page had no room for
	IsWeakened bool
}

// diffLine is one line of a diff.
type diffLine struct {
	Class    string // add, del, hunk, or empty for one that did not change
	Number   int    // in the new file; zero if it is not there
	Text     string
	Weakened []string // what was weakened here
}

// Diff returns the lines as HTML. A template is too slow for thousands of them.
func (f changedFile) Diff() template.HTML {
	var out strings.Builder
	for _, line := range f.Lines {
		number := ""
		if line.Number > 0 {
			number = strconv.Itoa(line.Number)
		}
		out.WriteString(`<div class="` + line.Class + `"><i>` + number + "</i><span>" + template.HTMLEscapeString(line.Text) + "</span></div>")
		for _, what := range line.Weakened {
			out.WriteString(`<p class="warn">Weakened: ` + template.HTMLEscapeString(what) + "</p>")
		}
	}
	return template.HTML(out.String())
}

// read takes as many lines from the patch as there is room for, and returns how many that was.
func (f *changedFile) read(weakenings []entry.Weakened, room int) int {
	notes := map[int][]string{}
	for _, w := range weakenings {
		if w.Path == f.Name {
			notes[w.Line], f.IsWeakened = append(notes[w.Line], w.What()), true
		}
	}
	start := strings.Index(f.Patch, "\n@@ ")
	if start < 0 {
		return 0
	}
	lines := strings.Split(strings.TrimSuffix(secret.Mask(f.Patch[start+1:]), "\n"), "\n")
	f.Unshown = max(0, len(lines)-room)
	next := 0
	for _, text := range lines[:len(lines)-f.Unshown] {
		line := diffLine{Text: strings.TrimSuffix(text, "\r")}
		switch cmp.Or(text, " ")[0] {
		case '@':
			_, place, _ := strings.Cut(text, "+")
			_, _ = fmt.Sscanf(place, "%d", &next) // the heading is our own
			line.Class = "hunk"
		case '\\': // no newline at the end of the file
			line.Class = "hunk"
		case '-':
			line.Class = "del"
		case '+':
			line.Class = "add"
			fallthrough
		default:
			line.Number, line.Weakened = next, notes[next]
			next++
		}
		f.Lines = append(f.Lines, line)
	}
	return len(f.Lines)
}
