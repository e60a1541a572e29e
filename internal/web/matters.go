package web

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/court/matters"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/procedure"
	"bailiff/internal/team/runner"
	"bailiff/internal/team/runner/draft"
	"bailiff/record"
)

// matterPage shows a matter, on a machine or at a Court. roles are the reader's.
func matterPage(r *http.Request, c *runner.Case, find lineFinder, now time.Time, roles ...procedure.Role) *page {
	allowed := func(act procedure.Act) bool {
		return slices.ContainsFunc(c.Allowed(now), func(rule procedure.Rule) bool { return rule.Act == act && slices.Contains(roles, rule.By) })
	}
	var particulars []procedure.Particular
	if complaint := cmp.Or(c.Complaint(), c.Brought); complaint != nil {
		particulars = complaint.Particulars
	}
	for _, fact := range c.Paper(procedure.Bring).Facts {
		particulars = append(particulars, procedure.Particular{Statement: fact})
	}
	var stories []story
	for _, p := range particulars {
		stories = append(stories, storyOf(p, find))
	}
	var exhibits timeline
	exhibits.add(c.Exhibited()...)
	exhibits.finish(&exhibits, allSealed)
	upheld := map[int]bool{}
	for _, n := range upheldIn(r) {
		upheld[n] = true
	}
	return &page{Name: "matter", Title: "Matter " + strconv.FormatInt(c.Number, 10), Tab: "/matters", Data: data{
		"Case": c, "Particulars": particulars, "Rows": exhibits.Rows, "Form": r.PostForm, "Upheld": upheld,
		"Stories": stories, "Disputes": disputesIn(c), "Next": whatIsNext(c, allowed(procedure.Decide)),
		"MayJudge": allowed(procedure.Decide), "MayDismiss": allowed(procedure.Dismiss),
	}}
}

func upheldIn(r *http.Request) (upheld []int) {
	for _, text := range r.PostForm["upheld"] {
		n, _ := strconv.Atoi(text) // the procedure refuses a zero
		upheld = append(upheld, n)
	}
	return upheld
}

// typed reads a field as its writer meant it: browsers send CRLF.
func typed(r *http.Request, name string) string {
	return strings.TrimSpace(files.Text([]byte(r.PostFormValue(name))))
}

// decision reads the form of a judgment or a dismissal.
func decision(r *http.Request, m *procedure.Matter) (act procedure.Act, text string, j *procedure.Judgment, err error) {
	text = typed(r, "text")
	j = &procedure.Judgment{Finding: typed(r, "finding")}
	switch r.PostFormValue("act") {
	case "dismiss":
		return procedure.Dismiss, cmp.Or(typed(r, "why"), matters.NoReason), nil, nil
	case "uphold":
		j.Upheld, j.Cure = upheldIn(r), typed(r, "cure")
		if len(j.Upheld) == 0 {
			return "", "", nil, errors.New("tick what you find proved, or clear the agent")
		}
	case "clear":
	default:
		return "", "", nil, errors.New("choose to uphold, clear or dismiss")
	}
	j.Finding = cmp.Or(j.Finding, m.Alleged(j.Upheld))
	return procedure.Decide, text, j, nil
}

// isTaken reports whether a decision is the matter's latest step already, as after a second press of its button.
func isTaken(m *procedure.Matter, act procedure.Act, j *procedure.Judgment) bool {
	if m.Steps[len(m.Steps)-1].Act != act {
		return false
	}
	given := m.Judgment()
	return j == nil || given != nil && slices.Equal(given.Upheld, j.Upheld) && given.Finding == j.Finding && given.Cure == j.Cure
}

func (l *Local) readCases() func() reading[[]*runner.Case] {
	return l.cases.start(0, func() ([]*runner.Case, error) { return runner.Cases(l.machine.Home, l.now()) })
}

func (l *Local) matters(r *http.Request) (*page, error) {
	read := l.readCases()()
	only := r.FormValue("only")
	var all []*procedure.Matter
	var shown []*runner.Case
	for _, c := range slices.Backward(read.Value) {
		all = append(all, c.Matter)
		if only == "" || only == "standing" && c.Stands() || only == "judge" && c.State == procedure.Ready || only == "judged" && c.Judgment() != nil {
			shown = append(shown, c)
		}
	}
	shown, pages := pageOf(r, shown)
	return &page{Name: "matters", Title: "Matters", Tab: "/matters", Waiting: read.Pending, Data: data{
		"Cases": shown, "Pager": pages, "Only": only, "Tallies": procedure.Tallies(all), "Err": read.Err, "Pending": read.At.IsZero(),
	}}, nil
}

// linesIn finds a matter's lines among those that were filed, and else in its session, if this machine has that.
func (l *Local) linesIn(c *runner.Case) lineFinder {
	filed := among(c.Exhibited())
	id, ok := home.ParseRef(c.Session)
	if !ok {
		return filed
	}
	s, err := l.index.Session(id)
	return func(seq int64) record.Line {
		if line := filed(seq); line.Seq != 0 || err != nil {
			return line
		}
		return l.linesOf(s)(seq)
	}
}

func (l *Local) matter(r *http.Request) (*page, error) {
	c, err := runner.Find(l.machine.Home, r.PathValue("id"))
	if errors.Is(err, runner.ErrNoMatter) {
		return nil, courtapi.NotFound("This machine has no such matter.")
	} else if err != nil {
		return nil, err
	}
	p := matterPage(r, c, l.linesIn(c), l.now(), procedure.Judge, procedure.Operator)
	if r.Method != http.MethodPost {
		return p, nil
	}
	act, text, judgment, err := decision(r, c.Matter)
	if err == nil && !isTaken(c.Matter, act, judgment) {
		defer l.cases.forget()
		err = l.linked(func(court *link.Link) error {
			run, err := runner.New(court)
			if err != nil {
				return err
			}
			return run.Do(r.Context(), c, runner.Hand{Act: act, Pleading: &draft.Pleading{Text: text, Judgment: judgment}})
		})
	}
	if err != nil {
		return p.refused(err)
	}
	return seeOther("/matters/" + c.ID)
}
