package web

import (
	"slices"
	"strings"
	"time"

	"bailiff/internal/team/court"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/courtapi"
)

type invitationView struct {
	courtapi.Invitation
	State string
}

// matches reports whether any of the texts has what was searched for.
func matches(search string, texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), search) })
}

func searchOf(v visit) string { return strings.ToLower(strings.TrimSpace(v.URL.Query().Get("q"))) }

func (t *team) people(v visit) (*page, error) {
	const shownInvitations = 10 // and any more that are open and unused
	ctx, r, search := v.Context(), t.court.Roll, searchOf(v)
	people, err := r.People(ctx, v.me.Account)
	if err != nil {
		return nil, err
	}
	people = slices.DeleteFunc(people, func(p roll.Person) bool { return !p.HasAccess() || !matches(search, p.Email, p.Name) })
	people, pages := pageOf(v.Request, people)
	invitations, err := r.Invitations(ctx, v.me.Account)
	var issued []invitationView
	for _, i := range invitations {
		state := r.State(i)
		if (len(issued) < shownInvitations || state == "open" && len(issued) < pageSize) && matches(search, i.Email, i.Name) {
			issued = append(issued, invitationView{i, state})
		}
	}
	return &page{Name: "people", Title: "People", Tab: "/people", Data: data{
		"Me": v.me, "People": people, "Pager": pages, "Search": search, "Invitations": issued, "Form": v.PostForm,
		"ByGroups": t.sso != nil && len(t.sso.AdminGroups) > 0,
	}}, err
}

const (
	// issuedCookie carries a new invitation's token to the page that shows it, since the Court keeps only its hash.
	issuedCookie = "bailiff-issued"
	// mailPatience is how long the page waits to say whether the letter went.
	mailPatience = 1500 * time.Millisecond
)

// invite ends in a redirect, so that reloading the page invites nobody again.
func (t *team) invite(v visit) (*page, error) {
	i, err := t.court.Roll.Invite(v.Context(), roll.Invite{
		Email: typed(v.Request, "email"), Name: typed(v.Request, "name"), Admin: v.PostFormValue("admin") != "", Account: v.me.Account, By: v.me.Email,
	})
	if isRefusal(err) {
		p, failed := t.people(v)
		if failed != nil {
			return nil, failed
		}
		return p.refused(err)
	} else if err != nil {
		return nil, err
	}
	t.setCookie(v, issuedCookie, i.Token, 5*time.Minute)
	return seeOther("/invitations/issued?letter=" + t.mailInvitation(v, i))
}

// mailInvitation says what became of the letter: none, sent, failed or slow.
func (t *team) mailInvitation(v visit, i courtapi.Invitation) string {
	if t.court.Mail == nil {
		return "none"
	}
	select {
	case err := <-t.post(v, court.InvitationLetter(t.court.URL, t.newestKey(v), i)):
		if err != nil {
			return "failed"
		}
		return "sent"
	case <-time.After(mailPatience):
		return "slow"
	}
}

func (t *team) invited(v visit) (*page, error) {
	token := t.cookie(v, issuedCookie)
	i, err := t.court.Roll.Particulars(v.Context(), token)
	if isRefusal(err) || err == nil && i.Account != v.me.Account {
		return seeOther("/people")
	}
	return &page{Name: "invited", Title: "Invited", Tab: "/people", Data: data{
		"Invitation": i, "Letter": v.FormValue("letter"), "Link": t.court.URL + "/invite?token=" + token,
	}}, err
}

// backTo goes to a page, unless the change failed.
func backTo(path string, err error) (*page, error) { return &page{redirect: path}, err }

func (t *team) withdraw(v visit) (*page, error) {
	return backTo("/people", t.court.Roll.Withdraw(v.Context(), v.me.Account, v.PostFormValue("id")))
}

func (t *team) changePerson(v visit) (*page, error) {
	p, err := t.court.Roll.Person(v.Context(), v.me.Account, v.PostFormValue("email"))
	switch act := v.PostFormValue("act"); {
	case err != nil:
		return nil, err
	case p.ID == v.me.ID:
		return nil, courtapi.Invalid("Ask another administrator to change your own place in the account.")
	case act == "remove":
		return backTo("/people", t.court.Roll.Remove(v.Context(), v.me.Account, p.Email))
	default:
		return backTo("/people", t.court.Roll.SetAdmin(v.Context(), v.me.Account, p.Email, act == "promote"))
	}
}
