package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"bailiff/internal/team/court"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/courtapi"
)

const (
	sessionCookie = "bailiff-session"
	nextCookie    = "bailiff-next" // where someone was going when they had to sign in
)

type team struct {
	*site
	court *court.Court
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

// Team returns a Court's pages, to be mounted at "/".
func Team(c *court.Court) http.Handler {
	t := &team{newSite("team", c.Now), c}
	t.tabs = []tab{{"/", "Account"}, {"/rules", "Rules"}, {"/matters", "Docket"}, {"/law", "Law"}, {"/receipt", "Receipts"}, {"/install", "Install"}}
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
		{"POST /sign-out", anyone, t.signOut},
		{"GET /install", anyone, t.install},
		{"GET /invite", anyone, t.invitation},
		{"GET /law", anyone, t.law},
		{"GET /receipt", anyone, t.receipt},
		{"POST /receipt", anyone, t.receipt},
		{"GET /{$}", member, t.account},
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
		{"POST /invitations/withdraw", admin, t.withdraw},
		{"POST /people", admin, t.changePerson},
	} {
		t.mux.HandleFunc(route.pattern, func(w http.ResponseWriter, r *http.Request) {
			v := visit{Request: r, w: w}
			p, err := t.admit(&v, route.access, route.serve)
			if err != nil {
				p = t.failure(err)
			}
			p.Who = v.me.Email
			t.answer(w, r, p, nil)
		})
	}
	return t
}

func (t *team) admit(v *visit, needs access, serve func(visit) (*page, error)) (*page, error) {
	if cookie, err := v.Cookie(t.cookieName(sessionCookie)); err == nil {
		me, err := t.court.Roll.SignedIn(v.Context(), cookie.Value)
		if err == nil {
			v.me = me
		} else if !isRefusal(err) {
			return nil, err
		}
	}
	switch {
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

func isRefusal(err error) bool {
	refusal, ok := errors.AsType[*courtapi.Error](err)
	return ok && refusal.Status/100 == 4
}

func (t *team) overTLS() bool { return strings.HasPrefix(t.court.URL, "https:") }

// cookieName has the prefix that keeps a sibling host from setting the cookie, where browsers allow it.
func (t *team) cookieName(name string) string {
	if t.overTLS() {
		return "__Host-" + name
	}
	return name
}

// setCookie with a negative life removes it.
func (t *team) setCookie(v visit, name, value string, life time.Duration) {
	http.SetCookie(v.w, &http.Cookie{Name: t.cookieName(name), Value: value, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: t.overTLS(), SameSite: http.SameSiteLaxMode})
}

// SignInURL is the one-time link that carries a token of roll.SignInLink.
func SignInURL(courtURL, token string) string { return courtURL + "/sign-in?token=" + token }

// signInPage spends nothing, since mail scanners open links.
func (t *team) signInPage(v visit) (*page, error) {
	return &page{Name: "sign-in", Title: "Sign in", Data: data{"Token": v.URL.Query().Get("token"), "Mail": t.court.Mail != nil}}, nil
}

func (t *team) signIn(v visit) (*page, error) {
	token := v.PostFormValue("token")
	if token == "" {
		return t.sendLink(v)
	}
	session, err := t.court.Roll.SignIn(v.Context(), token)
	if isRefusal(err) {
		p, _ := t.signInPage(v)
		return p.refused(errors.New("that link has been used, or has lapsed: ask for another"))
	} else if err != nil {
		return nil, err
	}
	t.setCookie(v, sessionCookie, session, roll.SessionLapse)
	next := "/"
	if cookie, err := v.Cookie(t.cookieName(nextCookie)); err == nil {
		t.setCookie(v, nextCookie, "", -time.Second)
		if path, _ := url.QueryUnescape(cookie.Value); len(path) > 1 && path[0] == '/' && path[1] >= 'a' && path[1] <= 'z' {
			next = path
		}
	}
	return seeOther(next)
}

// sendLink answers alike, and without waiting for the mail, whether or not the address is on the roll.
func (t *team) sendLink(v visit) (*page, error) {
	if t.court.Mail == nil {
		return seeOther("/sign-in")
	}
	email := typed(v.Request, "email")
	token, err := t.court.Roll.SignInLink(v.Context(), email)
	if err != nil && !isRefusal(err) {
		return nil, err
	} else if err == nil {
		go func() {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(v.Context()), time.Minute)
			defer cancel()
			if err := t.court.Mail.Send(ctx, court.Letter{To: email, Subject: "Sign in to Bailiff", Text: fmt.Sprintf(
				"Open this link to sign in. It works once, within %.0f minutes.\n\n    %s\n\nIf you did not ask for it, do nothing.\n",
				roll.LinkLapse.Minutes(), SignInURL(t.court.URL, token))}); err != nil {
				t.court.Log.Error("a sign-in link was not sent", "error", err)
			}
		}()
	}
	return message(http.StatusOK, "Check your mail", "If "+email+" is on this Court's roll, a link is on its way. It works once."), nil
}

func (t *team) signOut(v visit) (*page, error) {
	if cookie, err := v.Cookie(t.cookieName(sessionCookie)); err == nil {
		if err := t.court.Roll.SignOut(v.Context(), cookie.Value); err != nil {
			return nil, err
		}
	}
	t.setCookie(v, sessionCookie, "", -time.Second)
	return seeOther("/sign-in")
}
