package web

import (
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"bailiff/internal/sys/files"
	"bailiff/internal/team/court"
	"bailiff/internal/team/court/events"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/court/sso"
	"bailiff/internal/team/court/store"
	"bailiff/internal/team/courtapi"
)

type team struct {
	*site
	court *court.Court
	sso   *sso.Provider // nil without single sign-on
}

// visit is a request, and whoever is signed in.
type visit struct {
	*http.Request
	w  http.ResponseWriter
	me roll.Person // zero for nobody
}

// Who may see a page.
type access int

const (
	anyone access = iota
	member
	admin
)

// Team returns a Court's pages, to be mounted at "/". With a provider, people sign in through that.
func Team(c *court.Court, provider *sso.Provider) http.Handler {
	t := &team{newSite("team", c.Now), c, provider}
	t.tabs = []tab{
		{"/", "Fleet"}, {"/machines", "Machines"}, {"/people", "People"}, {"/rules", "Rules"},
		{"/matters", "Docket"}, {"/law", "Law"}, {"/receipt", "Receipts"}, {"/install", "Install"},
	}
	t.explain = func(err error) string {
		c.Log.Error("a page failed", "error", err)
		return "Something went wrong at the Court. Its log has the cause."
	}
	if u, err := url.Parse(c.URL); err == nil && u.Host != "" {
		_ = t.origins.AddTrustedOrigin(u.Scheme + "://" + u.Host) // for a proxy that rewrites Host
	}
	for _, route := range []struct {
		pattern string
		access  access
		serve   func(visit) (*page, error)
	}{
		{"GET /sign-in", anyone, t.signInPage},
		{"POST /sign-in", anyone, t.signIn},
		{"GET /sign-in/provider", anyone, t.toProvider},
		{"GET " + callbackPath, anyone, t.fromProvider},
		{"POST /sign-out", anyone, t.signOut},
		{"GET /install", anyone, t.install},
		{"GET /invite", anyone, t.invitation},
		{"GET /law", anyone, t.law},
		{"GET /receipt", anyone, t.receipt},
		{"POST /receipt", anyone, t.receipt},
		{"GET /{$}", member, t.fleet},
		{"GET /machines", member, t.machines},
		{"GET /people", member, t.people},
		{"GET /rules", member, t.rules},
		{"GET /agents/{handle}", member, t.agent},
		{"GET /matters", member, t.docket},
		{"GET /matters/{id}", member, t.matter},
		{"POST /matters/{id}", member, t.matter},
		{"GET /approve", member, t.approval},
		{"POST /approve", member, t.approval},
		{"POST /machines/revoke", member, t.revoke},
		{"POST /rules", admin, t.rules},
		{"POST /invitations", admin, t.invite},
		{"GET /invitations/issued", admin, t.invited},
		{"POST /invitations/withdraw", admin, t.withdraw},
		{"POST /people", admin, t.changePerson},
	} {
		t.mux.HandleFunc(route.pattern, func(w http.ResponseWriter, r *http.Request) {
			v := visit{Request: r, w: w}
			p, err := t.admit(&v, route.access, route.serve)
			if err != nil {
				p = keepTyped(v, t.failure(err))
			}
			p.Who = v.me.Email
			t.answer(w, r, p, nil)
		})
	}
	return t
}

func (t *team) admit(v *visit, needs access, serve func(visit) (*page, error)) (*page, error) {
	if err := checkText(v.Request); err != nil {
		return nil, err
	}
	if session := t.cookie(*v, sessionCookie); session != "" {
		me, err := t.court.Roll.SignedIn(v.Context(), session)
		if err == nil {
			v.me, v.Request = me, v.WithContext(events.By(v.Context(), me.Email))
		} else if !isRefusal(err) {
			return nil, err
		}
	}
	switch {
	case needs != anyone && v.me.ID == 0 && hasTyped(*v):
		return nil, courtapi.Refuse(http.StatusUnauthorized, courtapi.CodeForbidden, "Your sign-in has ended.")
	case needs != anyone && v.me.ID == 0:
		if v.Method == http.MethodGet {
			t.setCookie(*v, nextCookie, url.QueryEscape(v.URL.RequestURI()), time.Hour)
		}
		return seeOther("/sign-in")
	case needs == admin && !v.me.Admin:
		return nil, courtapi.Forbidden("Only an administrator of %s can do that.", v.me.Account)
	}
	return serve(*v)
}

// checkText refuses what the database could not be asked about.
func checkText(r *http.Request) error {
	if !store.CanHold(r.URL.Path) {
		return courtapi.NotFound("There is no such page.")
	}
	for _, values := range r.Form {
		if !store.CanHold(strings.Join(values, " ")) {
			return courtapi.Invalid("The request has a NUL, or bytes that are not UTF-8.")
		}
	}
	return nil
}

// typedFields are the fields of the Court's forms that a person writes in, with their labels.
var typedFields = [][2]string{
	{"rules", "Rules"}, {"note", "What changed, and why"}, {"finding", "Finding"}, {"cure", "What the agent must do"}, {"text", "Reasons"},
	{"why", "Why"}, {"lines", "What they may do without asking"}, {"receipt", "Receipt"},
}

func hasTyped(v visit) bool {
	return slices.ContainsFunc(typedFields, func(field [2]string) bool { return v.PostForm.Get(field[0]) != "" })
}

// keepTyped turns the page for a failure into one that holds the form, ready to send again. It needs no database.
func keepTyped(v visit, failure *page) *page {
	if !hasTyped(v) {
		return failure
	}
	type field struct{ Name, Label, Text string }
	var shown []field
	hidden := maps.Clone(v.PostForm)
	for _, f := range typedFields {
		if hidden.Get(f[0]) != "" {
			shown = append(shown, field{f[0], f[1], files.Text([]byte(hidden.Get(f[0])))})
			hidden.Del(f[0])
		}
	}
	return &page{Name: "unsent", Title: "Not saved", Status: failure.Status, Data: data{
		"Why": failure.Data["Text"], "SignIn": failure.Status == http.StatusUnauthorized, "Action": v.URL.EscapedPath(), "Shown": shown, "Hidden": hidden,
	}}
}

func isRefusal(err error) bool {
	refusal, ok := errors.AsType[*courtapi.Error](err)
	return ok && refusal.Status/100 == 4
}
