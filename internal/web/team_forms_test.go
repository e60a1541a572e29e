package web

import (
	"encoding/json"
	"html"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"bailiff/internal/team/court"
	"bailiff/internal/team/court/modules"
	"bailiff/internal/team/court/roll"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/team/procedure"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
	"bailiff/record"
)

// office is a Court's pages, with Ann signed in as an administrator.
type office struct {
	*courttest.Court
	t     *testing.T
	pages http.Handler
	clerk courttest.Agent
	ann   string
}

// show makes a request as Ann, and returns the page as text.
func (o *office) show(target string, form url.Values, status int, texts ...string) string {
	o.t.Helper()
	w := ask(o.pages, target, form, "Cookie", o.ann)
	body := html.UnescapeString(w.Body.String())
	for _, text := range texts {
		if !strings.Contains(body+w.Header().Get("Location"), text) {
			o.t.Fatalf("%s lacks %q:\n%s", target, text, body)
		}
	}
	if w.Code != status {
		o.t.Fatalf("%s is answered with %d, want %d:\n%s", target, w.Code, status, body)
	}
	return body
}

func TestTheCourtsForms(t *testing.T) {
	courttest.OnBoth(t, func(t *testing.T, newDatabase func() string) {
		for name, test := range map[string]func(*office){
			"two editors": twoEditors, "typed text is kept": typedTextIsKept, "receipts as they are printed": pastedReceipts,
			"inviting": inviting, "text that no database holds": unstorableText, "names keep their case": namesKeepTheirCase, "an unfiled complaint": unfiled,
		} {
			t.Run(name, func(t *testing.T) {
				c := courttest.Open(t, court.Options{Database: newDatabase(), Modules: modules.All(), URL: "http://example.com"})
				o := &office{Court: c, t: t, pages: Team(c.Court, nil), clerk: c.Machine("ann@example.com", "acme")}
				testkit.Must(t, c.Roll.SetAdmin(t.Context(), "acme", "ann@example.com", true))
				o.ann = cookieOf(t, c, "ann@example.com")
				test(o)
			})
		}
	})
}

func twoEditors(o *office) {
	o.show("/rules", url.Values{"base": {"0"}, "rules": {"no-write: first/**"}}, http.StatusSeeOther)
	// The second editor's mistake is on line 4 of the box, and mending it must not lose the first one's rule.
	o.show("/rules", url.Values{"base": {"0"}, "rules": {"\r\nno-write: second/**\r\n\r\nno-wirte: x"}}, http.StatusUnprocessableEntity,
		"Line 4", `name="base" value="0"`, ">\n\nno-write: second/**")
	o.show("/rules", url.Values{"base": {"0"}, "rules": {"no-write: second/**"}}, http.StatusSeeOther, "combined")
	o.show("/rules?combined=1", nil, http.StatusOK, "both kept", "no-write: first/**\nno-write: second/**</textarea>")
}

func typedTextIsKept(o *office) {
	form := url.Values{"base": {"7"}, "rules": {"no-write: a/**\r\n" + markup}, "note": {"Why not"}}
	kept := []string{`name="base" value="7"`, "no-write: a/**\n" + markup, "Why not", `action="/rules"`}
	testkit.Must(o.t, o.Roll.SetAdmin(o.t.Context(), "acme", "ann@example.com", false))
	o.show("/rules", form, http.StatusForbidden, kept...)
	o.Advance(roll.SessionLapse)
	o.show("/rules", form, http.StatusUnauthorized, kept...)
	o.show("/matters/m-1", url.Values{"act": {"uphold"}, "finding": {"It lied."}}, http.StatusUnauthorized, "It lied.", `name="act" value="uphold"`)
	testkit.Must(o.t, o.Close())
	o.show("/rules", form, http.StatusInternalServerError, kept...)
	if body := ask(o.pages, "/rules", form, "Cookie", o.ann).Body.String(); strings.Contains(body, markup) {
		o.t.Errorf("the text became markup:\n%s", body)
	}
}

func pastedReceipts(o *office) {
	ctx, document := o.t.Context(), courttest.Document("a")
	receipts, err := o.clerk.Lodge(ctx, document)
	testkit.Must(o.t, err)
	seal, err := o.clerk.Seal(ctx, courttest.Chain(o.t, o.clerk.Signer, "codex:s1", "abc", 0))
	testkit.Must(o.t, err)
	elsewhere, err := courttest.Open(o.t, court.Options{}).Machine("bo@example.com", "").Lodge(ctx, document)
	testkit.Must(o.t, err)
	var answer []byte
	testkit.Must(o.t, o.clerk.Do(ctx, http.MethodGet, courtapi.V1+"/notarise/"+document.SHA256.String(), nil, &answer))
	_, err = o.RotateKey(ctx)
	testkit.Must(o.t, err)
	_, err = o.RetireKeys(ctx)
	testkit.Must(o.t, err)

	text := func(v any) string {
		data, _ := json.MarshalIndent(v, "", "  ")
		return string(data)
	}
	for _, pasted := range []string{string(answer), text(receipts), text(receipts[0]), text(seal), text(receipts[0]) + "\r\n" + text(seal), "\ufeff" + text(append(elsewhere, receipts...))} {
		o.show("/receipt", url.Values{"receipt": {pasted}}, http.StatusOK, "It is valid")
	}
	for _, pasted := range []string{"", "[]", "{}", "null", "[1]", "hello", `{"leaf": 3}`, string(answer[:40]), text(elsewhere), text(append(elsewhere, elsewhere...)),
		"[" + text(receipts[0]) + "," + strings.Replace(text(receipts[0]), "codex:s1", "codex:s2", 1) + "]"} {
		if body := o.show("/receipt", url.Values{"receipt": {pasted}}, http.StatusUnprocessableEntity); strings.Contains(body, "It is valid") || strings.Contains(body, "json:") {
			o.t.Errorf("%q is answered with:\n%s", pasted, body)
		}
	}
}

// inviting has a mail server that takes a letter only when the test reads it.
func inviting(o *office) {
	mail := make(mailbox)
	o.Mail = mail
	o.Machine("bo@example.com", "other")
	w := ask(o.pages, "/invitations", url.Values{"email": {"bo@example.com"}}, "Cookie", o.ann)
	issued, _, _ := strings.Cut(w.Header().Get("Set-Cookie"), ";")
	o.ann += "; " + issued
	for range 2 {
		o.show(w.Header().Get("Location"), nil, http.StatusOK, "slow to take the letter", "/invite?token=")
	}
	letter := <-mail
	if all, err := o.Roll.Invitations(o.t.Context(), "acme"); err != nil || len(all) != 2 || letter.To != "bo@example.com" {
		o.t.Errorf("there are the invitations %+v (%v), and a letter to %s", all, err, letter.To)
	}
}

func unstorableText(o *office) {
	for _, bad := range []string{"%00", "a%ff"} {
		for _, path := range []string{"/agents/", "/matters/"} {
			o.show(path+bad, nil, http.StatusNotFound)
		}
		for _, query := range []string{"/machines?person=", "/approve?code=", "/invite?token=", "/law?id="} {
			o.show(query+bad, nil, http.StatusBadRequest)
		}
		text, _ := url.QueryUnescape(bad)
		o.show("/invitations/withdraw", url.Values{"id": {text}}, http.StatusBadRequest)
	}
}

func namesKeepTheirCase(o *office) {
	o.show("/agents/nobody", nil, http.StatusNotFound, "There is no agent")
	o.show("/rules", url.Values{"rules": {"never"}}, http.StatusUnprocessableEntity, ">Line 1")
	for _, message := range []string{"ann@example.com is not on the roll", "laptop will not join", "no-wirte is not a rule", "été"} {
		if got := sentence(message); got != message {
			o.t.Errorf("%q became %q", message, got)
		}
	}
}

func unfiled(o *office) {
	codex := o.Vouched(o.clerk, "codex")
	var m procedure.Matter
	testkit.Must(o.t, o.clerk.Do(o.t.Context(), http.MethodPost, procedure.MattersPath, procedure.Opening{
		Kind: procedure.KindComplaint, Respondent: codex.Handle, Session: "codex:s1",
		Move: procedure.Move{Act: procedure.Bring, SHA256: record.Sum([]byte("a complaint")), File: "a.md"},
	}, &m))
	o.show("/matters", nil, http.StatusOK, m.ID+`">A complaint that has not been filed`, "ann@example.com · ann-codex")
	o.show("/matters/"+m.ID, url.Values{"act": {"dismiss"}}, http.StatusUnprocessableEntity, "needs a reason")
	o.show("/matters/"+m.ID, url.Values{"act": {"dismiss"}, "why": {"It was mine."}}, http.StatusSeeOther)
	o.Machine("bo@example.com", "acme")
	o.ann = cookieOf(o.t, o.Court, "bo@example.com")
	o.show("/", nil, http.StatusOK, "It was mine.", "by ann@example.com")
	o.show("/matters", nil, http.StatusOK, "Dismissed by ann@example.com: It was mine.")
}
