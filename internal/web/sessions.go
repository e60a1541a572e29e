package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"bailiff/internal/hook/wall"
	"bailiff/internal/policy"
	"bailiff/internal/session"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/web/index"
	"bailiff/record"
)

const (
	timelineSize = 120
	maxSearch    = 200
)

func (l *Local) sessions(r *http.Request) (*page, error) {
	only := r.FormValue("only")
	f := index.Filter{
		Project: r.FormValue("project"), Holds: only == "holds", Findings: only == "findings",
		Skip: int(number(r, "skip")), Limit: pageSize + 1,
	}
	readBroken := l.readBroken()
	list, err1 := l.index.Sessions(f)
	projects, err2 := l.index.Projects()
	list, pages := paged(r, list)
	broken := readBroken()
	waiting := (l.index.Backlog() > 0 || broken.Pending) && r.URL.RawQuery == ""
	return &page{Name: "sessions", Title: "Sessions", Tab: "/sessions", Waiting: waiting, Data: data{
		"Broken":   broken.Value[:min(len(broken.Value), pageSize)],
		"Sessions": list, "Pager": pages, "Projects": projects, "Project": f.Project, "Only": only, "Backlog": l.index.Backlog(),
	}}, errors.Join(err1, err2)
}

func (l *Local) find(ref string) (home.SessionID, index.Session, error) {
	missing := courtapi.NotFound("This machine has no record of that session.")
	id, ok := home.ParseRef(ref)
	if !ok {
		return id, index.Session{}, missing
	}
	s, err := l.index.Session(id)
	if errors.Is(err, session.ErrNone) {
		err = cmp.Or(l.lost(id), error(missing))
	}
	return id, s, err
}

// lost returns the refusal for a session that was sealed and has no chain any more, or nil.
func (l *Local) lost(id home.SessionID) error {
	for _, b := range l.readBroken()().Value {
		if b.Session == id.String() {
			return courtapi.NotFound("This session was sealed, and its record does not verify: %s.", b.Problem)
		}
	}
	return nil
}

func (l *Local) timeline(r *http.Request) (*page, error) {
	id, s, err := l.find(r.PathValue("ref"))
	if err != nil {
		return nil, err
	}
	class := index.Class(r.FormValue("only"))
	seqs, pages, err := l.window(r, s, class)
	if err != nil {
		return nil, err
	}
	var shown, cited timeline
	lines, err1 := l.index.Lines(s, seqs)
	shown.add(lines...)
	var cites []int64
	for _, row := range shown.Rows {
		cites = append(cites, row.cites...)
	}
	lines, err2 := l.index.Lines(s, cites)
	cited.add(lines...)
	seal := l.seal(r.Context(), id, s.Lines, r.FormValue("verify") != "")
	shown.finish(&cited, seal.upTo())
	if chosen := shown.bySeq[number(r, "line")]; chosen != nil {
		chosen.Chosen = true
	}
	var rules []wall.SessionRule
	if open, err := session.Open(l.machine.Home, id); err == nil { // a damaged chain is still shown, with its fault
		rules = wall.Rules(open)
		lifts := wall.Lifts(open)
		for _, row := range shown.Rows {
			if s.Ended || lifts.Has(row.Code) {
				row.Code = ""
			}
		}
	}
	return &page{Name: "session", Title: "Session " + s.Ref, Tab: "/sessions", Waiting: seal.Checking, Data: data{
		"Session": s, "Rows": shown.Rows, "Pager": pages, "Seal": seal, "Rules": rules, "Show": l.path, "Only": string(class),
		"Classes": []tab{{"", "Everything"}, {string(index.Talk), "Prompts and replies"}, {string(index.Claims), "Claims"},
			{string(index.Holds), "Rules at work"}, {string(index.Failed), "Failed calls"}, {string(index.Helpers), "Subagents"}},
	}}, errors.Join(err1, err2)
}

// window returns the entries that a request asks for: from a line, before one, around one, or else the last.
func (l *Local) window(r *http.Request, s index.Session, class index.Class) (seqs []int64, pages pager, err error) {
	read := func(seq int64, back bool, n int) []int64 {
		found, failed := l.index.Window(s, class, seq, back, n)
		err = errors.Join(err, failed)
		return found
	}
	switch from, before, line := number(r, "from"), number(r, "before"), number(r, "line"); {
	case line > 0:
		seqs = slices.Concat(read(line, true, timelineSize/2), read(line, false, timelineSize/2))
	case from > 0:
		seqs = read(from, false, timelineSize)
	case before > 0:
		seqs = read(before, true, timelineSize)
	default:
		seqs = read(s.Lines+1, true, timelineSize)
	}
	if len(seqs) > 0 && len(read(seqs[0], true, 1)) > 0 {
		pages.Back = with(r, "before", seqs[0])
	}
	if len(seqs) > 0 && len(read(seqs[len(seqs)-1]+1, false, 1)) > 0 {
		pages.Next = with(r, "from", seqs[len(seqs)-1]+1)
	}
	if line := number(r, "line"); line > 0 {
		seqs = append(seqs, line) // its call may be long before it
	}
	return seqs, pages, err
}

// linesOf finds single lines of a session. One that cannot be read is not found.
func (l *Local) linesOf(s index.Session) lineFinder {
	return func(seq int64) record.Line {
		lines, _ := l.index.Lines(s, []int64{seq})
		return among(lines)(seq)
	}
}

func (l *Local) linked(use func(*link.Link) error) error {
	court, err := link.Open(l.machine.Home)
	if err != nil {
		return err
	}
	return errors.Join(use(court), court.Close())
}

func (l *Local) lift(r *http.Request) (*page, error) {
	id, _, err := l.find(r.PathValue("ref"))
	if err != nil {
		return nil, err
	}
	s, err := session.Open(l.machine.Home, id)
	if err != nil {
		return nil, err
	}
	if s.Ended() {
		return nil, courtapi.Invalid("Nothing was allowed: that session has ended.")
	}
	request := policy.AllowRequest{Code: r.FormValue("code"), Once: r.FormValue("once") != ""}
	if _, err := wall.Lift(s, request, "web", l.now()); err != nil {
		return nil, courtapi.Invalid("Nothing was allowed: %v.", err)
	}
	return seeOther(fmt.Sprintf("/sessions/%s?line=%d#at", id, s.Last.Seq))
}

func (l *Local) search(r *http.Request) (*page, error) {
	text := strings.TrimSpace(strings.ToValidUTF8(r.FormValue("q"), " "))
	if utf8.RuneCountInString(text) > maxSearch {
		return nil, courtapi.Invalid("A search is at most %d characters.", maxSearch)
	}
	var in *index.Session
	if ref := r.FormValue("in"); ref != "" {
		_, s, err := l.find(ref)
		if err != nil {
			return nil, err
		}
		in = &s
	}
	hits, err := l.index.Search(text, in, int(number(r, "skip")), pageSize+1)
	hits, pages := paged(r, hits)
	terms := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return &page{Name: "search", Title: "Search", Tab: "/sessions", Data: data{
		"Text": text, "In": in, "Hits": hits, "Pager": pages, "Terms": regexp.MustCompile("(?i)" + strings.Join(terms, "|")),
		"Backlog": l.index.Backlog(),
	}}, err
}
