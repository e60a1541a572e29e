package web

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bailiff/internal/session/entry"
	"bailiff/internal/setup"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/court"
	"bailiff/internal/team/court/modules"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
	"bailiff/record"
)

// ask makes a request in-process: a POST if there is a form. headers are names and values.
func ask(h http.Handler, target string, form url.Values, headers ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(http.MethodGet, target, nil)
	if form != nil {
		r = httptest.NewRequest(http.MethodPost, target, strings.NewReader(form.Encode()))
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

func emptyLocal(t testing.TB) *Local {
	h := home.Home(filepath.Join(t.TempDir(), home.Folder))
	testkit.Must(t, os.Mkdir(string(h), 0o700))
	m, err := setup.Open(h, time.Now())
	testkit.Must(t, err)
	m.Project, m.Getenv = t.TempDir(), func(string) string { return "" }
	l, err := NewLocal(t.Context(), m, "127.0.0.1:8471", time.Now)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = l.Close() })
	return l
}

func TestTheMachinesPagesNeedTokenHostAndOrigin(t *testing.T) {
	l := emptyLocal(t)
	id := sample(t, l.machine.Home, 1, 5, time.Now())
	lift := l.URL() + "sessions/" + id.String() + "/lift"
	for _, c := range []struct {
		target  string
		form    url.Values
		headers []string
		want    int
	}{
		{l.URL(), nil, nil, 200},
		{strings.Replace(l.URL(), "127.0.0.1", "localhost", 1), nil, nil, 200},
		{"http://127.0.0.1:8471/", nil, nil, 403},
		{"http://127.0.0.1:8471/sessions", nil, nil, 403},
		{strings.TrimSuffix(l.URL(), "/") + "A/", nil, nil, 403},
		{strings.Replace(l.URL(), "127.0.0.1", "example.com", 1), nil, nil, 421},
		{l.Ticket(), nil, nil, 303},
		{l.Ticket(), nil, nil, 403},
		{lift, url.Values{}, []string{"Origin", "http://example.com"}, 403},
		{lift, url.Values{}, []string{"Origin", "http://127.0.0.1:3000"}, 403},
		{lift, url.Values{}, []string{"Sec-Fetch-Site", "same-site"}, 403},
		{lift, url.Values{"code": {"none"}}, []string{"Origin", "http://127.0.0.1:8471"}, 400},
		{lift + "?code=abc123", nil, nil, 404},
		{l.URL() + "sessions/codex:..", nil, nil, 404},
		{l.URL() + "rules?project=" + url.QueryEscape(t.TempDir()), nil, nil, 404},
		{l.URL() + "search?q=" + url.QueryEscape("\"a AND ( NEAR * \x00 \xff -"), nil, nil, 200},
		{l.URL() + "sessions/" + id.String() + "?line=9223372036854775807&only=x", nil, nil, 200},
		{l.URL() + "sessions?skip=9223372036854775807", nil, nil, 200},
	} {
		w := ask(l, c.target, c.form, c.headers...)
		if w.Code != c.want || w.Header().Get("Content-Security-Policy") != contentPolicy {
			t.Errorf("%s %v: %d, want %d\n%s", c.target, c.headers, w.Code, c.want, w.Body)
		}
		if !strings.Contains(c.target, l.root) && c.want != 303 && strings.Contains(w.Body.String(), l.root) {
			t.Errorf("%s gives the token away", c.target)
		}
	}
}

type mailbox chan court.Letter

func (m mailbox) Send(_ context.Context, l court.Letter) error { m <- l; return nil }

func cookieOf(t testing.TB, c *courttest.Court, email string) string {
	link, err := c.Roll.SignInLink(t.Context(), roll.Any, email)
	testkit.Must(t, err)
	session, err := c.Roll.SignIn(t.Context(), link)
	testkit.Must(t, err)
	return sessionCookie + "=" + session
}

func TestSignInByMail(t *testing.T) {
	mail := make(mailbox, 1)
	c := courttest.Open(t, court.Options{Modules: modules.All(), Mail: mail, URL: "https://court.example.com"})
	c.Invite("ann@example.com", "acme")
	pages := Team(c.Court, nil)
	unknown := ask(pages, "/sign-in", url.Values{"email": {"bob@example.com"}}).Body.String()
	known := ask(pages, "/sign-in", url.Values{"email": {"ann@example.com"}}).Body.String()
	if known != strings.ReplaceAll(unknown, "bob@", "ann@") {
		t.Error("the form tells who is on the roll")
	}
	letter := <-mail
	_, rest, _ := strings.Cut(letter.Text, "https://court.example.com/sign-in?token=")
	token := strings.Fields(rest)[0]
	ask(pages, "/sign-in?token="+token, nil) // as a mail scanner would
	w := ask(pages, "/sign-in", url.Values{"token": {token}}, "Cookie", "__Host-"+nextCookie+"=%2F%2Fexample.com")
	cookie := w.Header().Get("Set-Cookie")
	if letter.To != "ann@example.com" || w.Header().Get("Location") != "/" || !strings.Contains(cookie, "HttpOnly; Secure; SameSite=Lax") {
		t.Fatalf("%s: %d %v", letter.To, w.Code, w.Header())
	}
	cookie, _, _ = strings.Cut(cookie, ";")
	before := ask(pages, "/", nil, "Cookie", cookie).Code
	ask(pages, "/sign-out", url.Values{}, "Cookie", cookie)
	if after := ask(pages, "/", nil, "Cookie", cookie).Code; before != 200 || after != 303 {
		t.Errorf("signed in: %d, signed out: %d", before, after)
	}
}

func TestOnlyAnAccountsOwnAdministratorChangesIt(t *testing.T) {
	courttest.OnBoth(t, func(t *testing.T, newDatabase func() string) {
		c := courttest.Open(t, court.Options{Database: newDatabase(), Modules: modules.All(), URL: "http://example.com"})
		ctx, pages := t.Context(), Team(c.Court, nil)
		clerk := c.Machine("ann@example.com", "acme")
		c.Machine("bo@example.com", "acme")
		c.Machine("eve@example.com", "other")
		invitation, err := c.Roll.Invite(ctx, roll.Invite{Email: "cy@example.com", Account: "acme"})
		testkit.Must(t, err)
		testkit.Must(t, c.Roll.SetAdmin(ctx, "acme", "ann@example.com", true))
		testkit.Must(t, c.Roll.SetAdmin(ctx, "other", "eve@example.com", true))
		ann, bo, eve := cookieOf(t, c, "ann@example.com"), cookieOf(t, c, "bo@example.com"), cookieOf(t, c, "eve@example.com")

		seen := func() string {
			var all string
			for _, path := range []string{"/machines", "/people", "/rules"} {
				all += ask(pages, path, nil, "Cookie", bo).Body.String()
			}
			return all
		}
		_, err = clerk.Lodge(ctx, courtapi.Lodgement{Kind: entry.LeafAttestation, Ref: "codex:1", SHA256: record.Sum(nil)})
		testkit.Must(t, err)
		if strings.Count(seen(), "witnessed") != 1 {
			t.Errorf("the attestation is not shown:\n%s", seen())
		}
		if w := ask(pages, "/agents/"+clerk.Handle, nil, "Cookie", bo); w.Code != 200 {
			t.Errorf("a colleague's agent: %d", w.Code)
		}
		for _, change := range []struct {
			path string
			form url.Values
		}{
			{"/rules", url.Values{"rules": {"no-push: main"}, "base": {"0"}}},
			{"/people", url.Values{"email": {"cy@example.com"}, "act": {"promote"}}},
			{"/invitations", url.Values{"email": {"cy@example.com"}}},
			{"/invitations/withdraw", url.Values{"id": {invitation.ID}}},
			{"/people", url.Values{"email": {"cy@example.com"}, "act": {"remove"}}},
			{"/machines/revoke", url.Values{"id": {fmt.Sprint(clerk.Machine)}}},
		} {
			before := seen()
			for _, headers := range [][]string{nil, {"Cookie", bo}, {"Cookie", eve}, {"Cookie", ann, "Origin", "http://elsewhere.example.com"}} {
				if w := ask(pages, change.path, change.form, headers...); seen() != before || strings.Contains(w.Body.String(), "acme") && headers[1] == eve {
					t.Fatalf("%s %v changed or showed the account:\n%s", change.path, headers, w.Body)
				}
			}
			if w := ask(pages, change.path, change.form, "Cookie", ann); seen() == before {
				t.Errorf("%s changed nothing: %d\n%s", change.path, w.Code, w.Body)
			}
		}
	})
}
