package web

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"bailiff/internal/team/court"
	"bailiff/internal/team/court/register"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/courtapi"
)

// shownVersions bounds the history of the company's rules on one page.
const shownVersions = 30

type machineView struct {
	roll.Machine
	Agents    []courtapi.Agent
	Conflicts int
	Witnessed time.Time
}

type invitationView struct {
	courtapi.Invitation
	State string
}

func (t *team) account(v visit) (*page, error) {
	ctx, r, account := v.Context(), t.court.Roll, v.me.Account
	people, err1 := r.People(ctx, account)
	machines, err2 := r.Machines(ctx, account)
	agents, err3 := r.Agents(ctx, account)
	invitations, err4 := r.Invitations(ctx, account)
	witnessed, err5 := t.court.LastWitnessed(ctx, account)
	views, byID, ids := make([]machineView, len(machines)), map[int64]*machineView{}, []int64{}
	for i, m := range machines {
		views[i], byID[m.ID], ids = machineView{Machine: m, Witnessed: witnessed[m.ID]}, &views[i], append(ids, m.ID)
	}
	for _, a := range agents {
		if m := byID[a.Machine]; m != nil {
			m.Agents = append(m.Agents, a)
		}
	}
	conflicts, err6 := register.Conflicts(ctx, t.court.DB, ids...)
	for _, c := range conflicts {
		if m := byID[c.Machine]; m != nil {
			m.Conflicts++
		}
	}
	var issued []invitationView
	for _, i := range invitations {
		if state := r.State(i); state == "open" || len(issued) < 10 {
			issued = append(issued, invitationView{i, state})
		}
	}
	return &page{Name: "account", Title: account, Tab: "/", Data: data{
		"Me": v.me, "Machines": views, "Invitations": issued, "Form": v.PostForm,
		"People": slices.DeleteFunc(people, func(p roll.Person) bool { return !p.Removed.IsZero() }),
	}}, errors.Join(err1, err2, err3, err4, err5, err6)
}

func (t *team) invite(v visit) (*page, error) {
	i, err := t.court.Roll.Invite(v.Context(), roll.Invite{
		Email: typed(v.Request, "email"), Name: typed(v.Request, "name"), Admin: v.PostFormValue("admin") != "", Account: v.me.Account, By: v.me.Email,
	})
	if isRefusal(err) {
		p, failed := t.account(v)
		if failed != nil {
			return nil, failed
		}
		return p.refused(err)
	} else if err != nil {
		return nil, err
	}
	sent := false
	if t.court.Mail != nil {
		if err = t.court.Mail.Send(v.Context(), court.InvitationLetter(t.court.URL, t.court.PublicKey, i)); err != nil {
			t.court.Log.Error("an invitation was not sent", "error", err)
		}
		sent = err == nil
	}
	return &page{Name: "invited", Title: "Invited", Tab: "/", Data: data{"Invitation": i, "Sent": sent, "Link": t.court.URL + "/invite?token=" + i.Token}}, nil
}

// done goes back to the account's page, unless the change failed.
func done(err error) (*page, error) { return &page{redirect: "/"}, err }

func (t *team) withdraw(v visit) (*page, error) {
	return done(t.court.Roll.Withdraw(v.Context(), v.me.Account, v.PostFormValue("id")))
}

func (t *team) changePerson(v visit) (*page, error) {
	p, err := t.court.Roll.Person(v.Context(), v.me.Account, v.PostFormValue("email"))
	switch act := v.PostFormValue("act"); {
	case err != nil:
		return nil, err
	case p.ID == v.me.ID:
		return nil, courtapi.Invalid("Ask another administrator to change your own place in the account.")
	case act == "remove":
		return done(t.court.Roll.Remove(v.Context(), v.me.Account, p.Email))
	default:
		return done(t.court.Roll.SetAdmin(v.Context(), v.me.Account, p.Email, act == "promote"))
	}
}

func (t *team) revoke(v visit) (*page, error) {
	machines, err := t.court.Roll.Machines(v.Context(), v.me.Account)
	if err != nil {
		return nil, err
	}
	id := number(v.Request, "id")
	if !slices.ContainsFunc(machines, func(m roll.Machine) bool { return m.ID == id && (v.me.Admin || m.Person == v.me.ID) }) {
		return nil, courtapi.NotFound("You have no such machine.")
	}
	return done(t.court.Roll.RevokeMachine(v.Context(), v.me.Account, id))
}

// version is one version of the company's rules, and how it differs from the one before.
type version struct {
	courtapi.CompanyRules
	Added, Removed []string
}

func without(lines, others []string) []string {
	has := map[string]bool{}
	for _, line := range others {
		has[line] = true
	}
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return has[line] })
}

func linesOf(text string) (lines []string) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func (t *team) rules(v visit) (*page, error) {
	history, err := t.court.Roll.RulesHistory(v.Context(), v.me.Account)
	if err != nil {
		return nil, err
	}
	history = append(history, courtapi.CompanyRules{})
	var versions []version
	for i, h := range history[:min(len(history)-1, shownVersions)] {
		versions = append(versions, version{h, without(h.Rules, history[i+1].Rules), without(history[i+1].Rules, h.Rules)})
	}
	p := &page{Name: "company", Title: "Company rules", Tab: "/rules", Data: data{
		"Me": v.me, "Current": history[0], "Versions": versions, "Text": strings.Join(history[0].Rules, "\n"), "Note": "",
	}}
	if v.Method != http.MethodPost {
		return p, nil
	}
	text, note := typed(v.Request, "rules"), typed(v.Request, "note")
	if _, err = t.court.Roll.SetRules(v.Context(), v.me.Account, int(number(v.Request, "base")), linesOf(text), note, v.me.Email); isRefusal(err) {
		p.Data["Text"], p.Data["Note"] = text, note
		return p.refused(err)
	}
	return &page{redirect: "/rules"}, err
}

func (t *team) install(visit) (*page, error) {
	return &page{Name: "install", Title: "Install", Tab: "/install", Data: data{
		"Command": "bailiff join " + t.court.URL + " --approve --court-key " + t.court.PublicKey,
	}}, nil
}

func (t *team) invitation(v visit) (*page, error) {
	token := v.FormValue("token")
	i, err := t.court.Roll.Particulars(v.Context(), token)
	return &page{Name: "install", Title: "Invitation", Tab: "/install", Data: data{
		"Invitation": i, "Command": court.JoinCommand(t.court.URL, t.court.PublicKey, token),
	}}, err
}

// approval lets a machine join as the machine of whoever is signed in, and of nobody else.
func (t *team) approval(v visit) (*page, error) {
	p := &page{Name: "approve", Title: "Approve a machine", Tab: "/install", Data: data{"Me": v.me, "Lines": typed(v.Request, "lines"), "Accept": true}}
	code := strings.TrimSpace(v.FormValue("code"))
	if code == "" {
		return p, nil
	}
	request, err := t.court.Roll.Waiting(v.Context(), code)
	if err == nil {
		p.Data["Request"] = request
	}
	switch act := v.PostFormValue("act"); {
	case err != nil || act == "":
	case act == "approve":
		lines := linesOf(typed(v.Request, "lines"))
		p.Data["Accept"] = v.PostFormValue("accept") != ""
		if p.Data["Accept"] == true {
			lines = slices.Insert(lines, 0, "accept")
		}
		if _, err = t.court.Roll.Approve(v.Context(), code, roll.Consent{Email: v.me.Email, Account: v.me.Account, By: v.me.Email, Lines: lines}); err == nil {
			p = message(http.StatusOK, "Approved", request.Computer+" is joining "+v.me.Account+". You can go back to its terminal.")
		}
	default:
		if err = t.court.Roll.Deny(v.Context(), code, v.me.Email); err == nil {
			p = message(http.StatusOK, "Denied", request.Computer+" will not join.")
		}
	}
	if isRefusal(err) {
		return p.refused(err)
	}
	return p, err
}
