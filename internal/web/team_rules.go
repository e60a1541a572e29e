package web

import (
	"net/http"
	"strings"

	"bailiff/internal/sys/files"
	"bailiff/internal/team/court/fleet"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/courtapi"
)

// shownVersions bounds the history of the company's rules on one page.
const shownVersions = 30

// version is one version of the company's rules, and how it differs from the one before.
type version struct {
	courtapi.CompanyRules
	Added, Removed []string
}

func (t *team) rules(v visit) (*page, error) {
	if v.Method != http.MethodPost {
		return t.rulesPage(v)
	}
	// Blank lines stay, so that an error's line number is the one in the box.
	text, note, base := files.Text([]byte(v.PostFormValue("rules"))), typed(v.Request, "note"), int(number(v.Request, "base"))
	saved, err := t.court.Roll.SetRules(v.Context(), v.me.Account, base, strings.Split(text, "\n"), note, v.me.Email)
	switch {
	case isRefusal(err):
		p, failed := t.rulesPage(v)
		if failed != nil {
			return nil, failed
		}
		// The text is still an edit of the version that it began from.
		p.Data["Text"], p.Data["Note"], p.Data["Base"] = text, note, base
		return p.refused(err)
	case err == nil && saved.Version > base+1:
		return seeOther("/rules?combined=1")
	}
	return backTo("/rules", err)
}

func (t *team) rulesPage(v visit) (*page, error) {
	history, err := t.court.Roll.RulesHistory(v.Context(), v.me.Account)
	if err != nil {
		return nil, err
	}
	history = append(history, courtapi.CompanyRules{})
	var versions []version
	for i, h := range history[:min(len(history)-1, shownVersions)] {
		before := history[i+1].Rules
		versions = append(versions, version{h, roll.Without(h.Rules, before), roll.Without(before, h.Rules)})
	}
	week, err := fleet.OfAccount(v.Context(), t.court.DB, v.me.Account, t.now(), fleet.WeekDays)
	return &page{Name: "company", Title: "Company rules", Tab: "/rules", Data: data{
		"Me": v.me, "Base": history[0].Version, "Versions": versions, "Text": strings.Join(history[0].Rules, "\n"), "Note": "",
		"Combined": v.FormValue("combined") != "", "Rules": top(week.Rules, pageSize),
	}}, err
}
