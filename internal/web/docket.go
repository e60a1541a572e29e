package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"slices"

	"github.com/yuin/goldmark"

	"bailiff/internal/team/court/law"
	"bailiff/internal/team/court/matters"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/procedure"
	"bailiff/internal/team/runner"
	"bailiff/record"
)

func asCases(list []*procedure.Matter) (cases []*runner.Case) {
	for _, m := range list {
		cases = append(cases, &runner.Case{Matter: m})
	}
	return cases
}

func (t *team) docket(v visit) (*page, error) {
	only := v.FormValue("only")
	f := matters.Filter{Standing: only == "standing", Judged: only == "judged", Before: number(v.Request, "before"), Limit: pageSize + 1}
	if only == "judge" {
		f.State = procedure.Ready
	}
	list, err := matters.Of(t.court).List(v.Context(), v.me.Account, f)
	var pages pager
	if f.Before > 0 {
		pages.Back = with(v.Request, "before", 0)
	}
	if len(list) > pageSize {
		list, pages.Next = list[:pageSize], with(v.Request, "before", list[pageSize-1].Number)
	}
	return &page{Name: "matters", Title: "Docket", Tab: "/matters", Data: data{"Cases": asCases(list), "Pager": pages, "Only": only}}, err
}

func (t *team) matter(v visit) (*page, error) {
	d := matters.Of(t.court)
	m, err := d.Get(v.Context(), v.me.Account, v.PathValue("id"))
	if err != nil {
		return nil, err
	}
	me := matters.Person{ID: v.me.ID, Email: v.me.Email}
	roles, err := d.Roles(v.Context(), v.me.Account, m.ID, me)
	if err != nil {
		return nil, err
	}
	p := matterPage(v.Request, &runner.Case{Matter: m}, t.now(), roles...)
	if v.Method != http.MethodPost {
		return p, nil
	}
	act, text, judgment, err := decision(v.Request, m)
	if err != nil {
		return p.refused(err)
	}
	_, err = d.Decide(v.Context(), v.me.Account, m.ID, me, act, procedure.Paper{Text: text, Judgment: judgment})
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
	return &page{Name: "agent", Title: a.Handle, Tab: "/", Data: data{
		"Agent": a, "Former": former, "Tallies": procedure.Tallies(list), "Cases": asCases(shown), "Pager": pages,
	}}, errors.Join(err1, err2)
}

func (t *team) law(v visit) (*page, error) {
	book, err := t.court.Law(v.Context())
	if err != nil {
		return nil, err
	}
	inForce := book.InForce(t.now())
	id, version := v.FormValue("id"), int(number(v.Request, "version"))
	from := inForce
	if version > 0 {
		from = book
	}
	at := slices.IndexFunc(from, func(i law.Instrument) bool { return (id == "" || i.ID == id) && (version == 0 || i.Version == version) })
	if at < 0 {
		return nil, courtapi.NotFound("This Court has no such instrument.")
	}
	shown := from[at]
	var text bytes.Buffer
	err = goldmark.Convert([]byte(shown.Text), &text) // which leaves out raw HTML and script links
	return &page{Name: "law", Title: shown.Title, Tab: "/law", Data: data{
		"InForce": inForce, "Shown": shown, "Text": template.HTML(text.String()),
		"Versions": slices.DeleteFunc(slices.Clone(book), func(i law.Instrument) bool { return i.ID != shown.ID }),
	}}, err
}

// receipt checks what is pasted. It shows nothing that the reader did not bring, so anyone may use it.
func (t *team) receipt(v visit) (*page, error) {
	text := typed(v.Request, "receipt")
	p := &page{Name: "receipt", Title: "Check a receipt", Tab: "/receipt", Data: data{"Text": text, "Key": t.court.PublicKey}}
	if v.Method != http.MethodPost {
		return p, nil
	}
	var bundle record.Bundle
	receipt := new(record.Receipt)
	if err := json.Unmarshal([]byte(text), &bundle); err != nil {
		return p.refused(fmt.Errorf("that is not the JSON of a receipt or a proof: %w", err))
	}
	var proved timeline
	if len(bundle.Lines) > 0 {
		_, lines, err := bundle.Verify(t.court.PublicKey)
		if err != nil {
			return p.refused(fmt.Errorf("the proof does not hold: %w", err))
		}
		proved.add(lines...)
		proved.finish(&proved, allSealed)
		receipt = bundle.Seal.Receipt
	} else if json.Unmarshal([]byte(text), receipt) != nil || receipt.Checkpoint == "" {
		return p.refused(errors.New("that is neither a receipt nor a proof"))
	}
	checkpoint, err := receipt.Verify(t.court.PublicKey)
	if err != nil {
		return p.refused(fmt.Errorf("the receipt does not hold: %w", err))
	}
	p.Data["Receipt"], p.Data["Size"], p.Data["Rows"] = receipt, checkpoint.Size, proved.Rows
	return p, nil
}
