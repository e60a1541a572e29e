package web

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"bailiff/internal/team/court"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/court/sso"
)

const (
	sessionCookie = "bailiff-session"
	nextCookie    = "bailiff-next"    // where someone was going when they had to sign in
	attemptCookie = "bailiff-attempt" // a sign-in that is under way at the provider

	callbackPath = "/sign-in/callback"
)

func (t *team) overTLS() bool { return strings.HasPrefix(t.court.URL, "https:") }

// cookieName has the prefix that keeps a sibling host from setting the cookie, where browsers allow it.
func (t *team) cookieName(name string) string {
	if t.overTLS() {
		return "__Host-" + name
	}
	return name
}

// cookie returns a cookie's value, or "".
func (t *team) cookie(v visit, name string) string {
	cookie, err := v.Cookie(t.cookieName(name))
	if err != nil {
		return ""
	}
	return cookie.Value
}

// setCookie with a negative life removes it. life removes it.
func (t *team) setCookie(v visit, name, value string, life time.Duration) {
	http.SetCookie(v.w, &http.Cookie{Name: t.cookieName(name), Value: value, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: t.overTLS(), SameSite: http.SameSiteLaxMode})
}

// SignInURL is the one-time link that carries a token of roll.SignInLink.
func SignInURL(courtURL, token string) string { return courtURL + "/sign-in?token=" + token }

// signInPage spends nothing, since mail scanners open links.
func (t *team) signInPage(v visit) (*page, error) {
	return &page{Name: "sign-in", Title: "Sign in", Data: data{
		"Token": v.URL.Query().Get("token"), "Mail": t.court.Mail != nil, "Provider": t.sso != nil,
	}}, nil
}

// signInRefused shows the page again with the reason, if err is one that its reader can act on.
func (t *team) signInRefused(v visit, err error) (*page, error) {
	if !isRefusal(err) {
		return nil, err
	}
	p, _ := t.signInPage(v)
	return p.refused(err)
}

func (t *team) signIn(v visit) (*page, error) {
	token := v.PostFormValue("token")
	if token == "" {
		return t.sendLink(v)
	}
	session, err := t.court.Roll.SignIn(v.Context(), token)
	if err != nil {
		return t.signInRefused(v, err)
	}
	return t.enter(v, session, roll.SessionLapse)
}

// enter gives the browser its session, and sends it where it was going.
func (t *team) enter(v visit, session string, life time.Duration) (*page, error) {
	t.setCookie(v, sessionCookie, session, life)
	next, _ := url.QueryUnescape(t.cookie(v, nextCookie))
	if next != "" {
		t.setCookie(v, nextCookie, "", -time.Second)
	}
	if len(next) < 2 || next[0] != '/' || next[1] < 'a' || next[1] > 'z' { // anything else could name another site
		next = "/"
	}
	return seeOther(next)
}

func (t *team) toProvider(v visit) (*page, error) {
	if t.sso == nil {
		return seeOther("/sign-in")
	}
	attempt := sso.NewAttempt()
	target, err := t.sso.Begin(v.Context(), attempt, t.court.URL+callbackPath)
	if err != nil {
		return nil, err
	}
	t.setCookie(v, attemptCookie, string(attempt), 15*time.Minute)
	return seeOther(target)
}

func (t *team) fromProvider(v visit) (*page, error) {
	if t.sso == nil {
		return seeOther("/sign-in")
	}
	t.setCookie(v, attemptCookie, "", -time.Second)
	identity, err := t.sso.Finish(v.Context(), sso.Attempt(t.cookie(v, attemptCookie)), t.court.URL+callbackPath, v.URL.Query())
	if err != nil {
		return t.signInRefused(v, err)
	}
	session, err := t.court.Roll.SignInAs(v.Context(), identity)
	if err != nil {
		return t.signInRefused(v, err)
	}
	return t.enter(v, session, roll.ProviderSessionLapse)
}

// sendLink answers alike, and without waiting for the mail, whether or not the address is on the roll.
// With single sign-on it sends nothing, or a mailbox would be a way round the provider.
func (t *team) sendLink(v visit) (*page, error) {
	if t.court.Mail == nil || t.sso != nil {
		return seeOther("/sign-in")
	}
	email := typed(v.Request, "email")
	links, err := t.court.Roll.SignInLinks(v.Context(), email)
	if err != nil && !isRefusal(err) {
		return nil, err
	}
	if len(links) > 0 {
		text := fmt.Sprintf("Open this link to sign in. It works once, within %.0f minutes.\n\n", roll.LinkLapse.Minutes())
		for _, link := range links {
			text += fmt.Sprintf("For the account %s:\n\n    %s\n\n", link.Account, SignInURL(t.court.URL, link.Token))
		}
		t.post(v, court.Letter{To: links[0].Email, Subject: "Sign in to Bailiff", Text: text + "If you did not ask for it, do nothing.\n"})
	}
	return message(http.StatusOK, "Check your mail", "If "+email+" is on this Court's roll, a link is on its way. It works once."), nil
}

// post sends a letter in the background. The outcome is logged, and can also be read from the channel.
func (t *team) post(v visit, letter court.Letter) <-chan error {
	outcome := make(chan error, 1)
	go func() {
		err := t.court.Mail.Send(context.WithoutCancel(v.Context()), letter)
		if err != nil {
			t.court.Log.Error("a letter was not sent", "subject", letter.Subject, "error", err)
		}
		outcome <- err
	}()
	return outcome
}

func (t *team) signOut(v visit) (*page, error) {
	if v.me.ID != 0 {
		if err := t.court.Roll.SignOut(v.Context(), t.cookie(v, sessionCookie)); err != nil {
			return nil, err
		}
	}
	t.setCookie(v, sessionCookie, "", -time.Second)
	return seeOther("/sign-in")
}
