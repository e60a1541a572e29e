package web

import (
	"net/http"
	"strings"

	"bailiff/internal/team/court"
	"bailiff/internal/team/court/roll"
)

// newestKey is the key for a machine to pin. If it cannot be read, the last that was will do, since that leads to it.
func (t *team) newestKey(v visit) string {
	_, _ = t.court.Keys(v.Context(), t.court.DB)
	return t.court.PublicKey()
}

func (t *team) install(v visit) (*page, error) {
	return &page{Name: "install", Title: "Install", Tab: "/install", Data: data{
		"Command": "bailiff join " + t.court.URL + " --approve --court-key " + t.newestKey(v),
	}}, nil
}

func (t *team) invitation(v visit) (*page, error) {
	token := v.FormValue("token")
	i, err := t.court.Roll.Particulars(v.Context(), token)
	return &page{Name: "install", Title: "Invitation", Tab: "/install", Data: data{
		"Invitation": i, "Command": court.JoinCommand(t.court.URL, t.newestKey(v), token),
	}}, err
}

// approval lets a machine join as the machine of whoever is signed in, and of nobody else.
func (t *team) approval(v visit) (*page, error) {
	act, code := v.PostFormValue("act"), strings.TrimSpace(v.FormValue("code"))
	accept := act == "" || v.PostFormValue("accept") != ""
	p := &page{Name: "approve", Title: "Approve a machine", Tab: "/install", Data: data{
		"Me": v.me, "Lines": typed(v.Request, "lines"), "Accept": accept,
	}}
	if code == "" {
		return p, nil
	}
	request, err := t.court.Roll.Waiting(v.Context(), code)
	if err == nil {
		p.Data["Request"] = request
	}
	done := p
	switch {
	case err != nil || act == "":
	case act == "approve":
		consent := roll.Consent{Email: v.me.Email, Account: v.me.Account, By: v.me.Email}
		if accept {
			consent.Lines = []string{"accept"}
		}
		for line := range strings.Lines(typed(v.Request, "lines")) {
			if strings.TrimSpace(line) != "" {
				consent.Lines = append(consent.Lines, strings.TrimSpace(line))
			}
		}
		_, err = t.court.Roll.Approve(v.Context(), code, consent)
		done = message(http.StatusOK, "Approved", "The machine "+request.Computer+" is joining "+v.me.Account+". You can go back to its terminal.")
	default:
		err = t.court.Roll.Deny(v.Context(), code, v.me.Email)
		done = message(http.StatusOK, "Denied", "The machine "+request.Computer+" will not join.")
	}
	if isRefusal(err) {
		return p.refused(err)
	}
	return done, err
}
