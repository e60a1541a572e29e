package web

import (
	"errors"
	"net/http"

	"bailiff/internal/team/court/matters"
	"bailiff/internal/team/procedure"
	"bailiff/internal/team/runner"
)

// docketRow is a matter in a list, with the person whose agent answers it.
type docketRow struct {
	*runner.Case
	Person string
}

func (t *team) docketRows(v visit, list []*procedure.Matter) (rows []docketRow, err error) {
	people, err := matters.Of(t.court).Operators(v.Context(), list)
	for _, m := range list {
		rows = append(rows, docketRow{&runner.Case{Matter: m}, people[m.ID]})
	}
	return rows, err
}

func (t *team) docket(v visit) (*page, error) {
	only := v.FormValue("only")
	f := matters.Filter{Standing: only == "standing", Judged: only == "judged", Before: number(v.Request, "before"), Limit: pageSize + 1}
	var list []*procedure.Matter
	var err error
	if only == "judge" {
		list, err = matters.Of(t.court).ToJudge(v.Context(), v.me, f)
	} else {
		list, err = matters.Of(t.court).List(v.Context(), v.me.Account, f)
	}
	if err != nil {
		return nil, err
	}
	var pages pager
	if f.Before > 0 {
		pages.Back = with(v.Request, "before", 0)
	}
	if len(list) > pageSize {
		list, pages.Next = list[:pageSize], with(v.Request, "before", list[pageSize-1].Number)
	}
	rows, err := t.docketRows(v, list)
	return &page{Name: "matters", Title: "Docket", Tab: "/matters", Data: data{"Cases": rows, "Pager": pages, "Only": only}}, err
}

func (t *team) matter(v visit) (*page, error) {
	d := matters.Of(t.court)
	m, err := d.Get(v.Context(), v.me.Account, v.PathValue("id"))
	if err != nil {
		return nil, err
	}
	roles, err := d.Roles(v.Context(), v.me, m.ID)
	if err != nil {
		return nil, err
	}
	rows, err := t.docketRows(v, []*procedure.Matter{m})
	if err != nil {
		return nil, err
	}
	p := matterPage(v.Request, rows[0].Case, among(rows[0].Exhibited()), t.now(), roles...)
	p.Data["Person"] = rows[0].Person
	if v.Method != http.MethodPost {
		return p, nil
	}
	act, text, judgment, err := decision(v.Request, m)
	if err != nil {
		return p.refused(err)
	}
	_, err = d.Decide(v.Context(), v.me, m.ID, act, procedure.Paper{Text: text, Judgment: judgment})
	if isRefusal(err) {
		return p.refused(err)
	}
	return &page{redirect: "/matters/" + m.ID}, err
}

func (t *team) agent(v visit) (*page, error) {
	a, err := t.court.Roll.Agent(v.Context(), v.me.Account, v.PathValue("handle"))
	if err != nil {
		return nil, err
	}
	former, err1 := t.court.Roll.FormerHandles(v.Context(), a)
	list, err2 := matters.Of(t.court).Against(v.Context(), a)
	shown, pages := pageOf(v.Request, list)
	rows, err3 := t.docketRows(v, shown)
	return &page{Name: "agent", Title: a.Handle, Tab: "/machines", Data: data{
		"Agent": a, "Former": former, "Tallies": procedure.Tallies(list), "Cases": rows, "Pager": pages,
	}}, errors.Join(err1, err2, err3)
}
