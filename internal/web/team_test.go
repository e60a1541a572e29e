package web

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"bailiff/internal/team/court"
	"bailiff/internal/team/court/modules"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
)

func TestTheCourtsPages(t *testing.T) {
	v, server, m := newViewer(t), testkit.NewMachine(t), testkit.Installed(t)
	database := "--database=" + filepath.Join(server.Dir, "court.db")
	url := serve(server, server.Dir, "court", "serve", "--listen", "127.0.0.1:0", database)
	server.Bailiff(server.Dir, "court", "invite", "ann@example.com", "--admin", "--account", "acme", database).Want(0)
	server.Bailiff(server.Dir, "court", "invite", "eve@example.com", "--admin", "--account", "other", database).Want(0)
	link := func(email string) string {
		return linkIn(server.Bailiff(server.Dir, "court", "sign-in", email, database).Want(0).Stdout)
	}

	approve, joined := askToJoin(m, url)
	v.open(url + "/install").shows("bailiff join " + url).look("install")
	v.open(url + "/").shows("one-time link").look("sign-in")
	first := link("ann@example.com")
	v.open(first).look("sign-in-link").press("Sign in").shows("acme", "No machine has joined", "!eve@").look("empty-fleet")
	v.open(url + "/matters").shows("There are no matters").look("empty-docket")
	v.open(url + "/rules").look("empty-company").press("Sign out")
	v.open(first).press("Sign in").shows("has been used")
	v.open(approve).open(link("ann@example.com")).press("Sign in").shows("asks to join acme").look("approve")
	v.fill("lines", "fly: anywhere").press("Approve").shows("is not a permission")
	v.fill("lines", "push: example.com/acme/*").press("Approve").shows("Approved")
	testkit.Must(t, joined())

	v.open(url+"/rules").fill("rules", "no-push: main\nno-write: vendor/**").fill("note", markup).press("Save")
	v.fill("rules", "no-push: main\nnever: this").press("Save").shows("never", "!Version 2")
	v.fill("rules", "no-push: main\nno-write: migrations/**").press("Save").shows("Version 2", "+ no-write: migrations/**", "− no-write: vendor/**", markup).look("company")

	v.open(url+"/people").fill("email", "bo@example.com").press("Invite").look("invited")
	_, err := chromedp.RunResponse(v.ctx, chromedp.Reload())
	testkit.Must(t, err)
	invitation := linkIn(v.text())
	v.open(invitation).shows("Join acme", "bo@example.com", "--invite").look("invitation")
	v.open(url+"/people").look("people").press("Withdraw").shows("!bo@example.com open", "!invited").open(invitation).shows("withdrawn", "!--invite")

	project := shop(m)
	s := disputed(m, project, "4c1e9a07", markup)
	v.open(url+"/").shows("The one machine of acme is guarded", "waits for you to decide", "model-b").look("fleet-of-one")
	v.open(url + "/machines").shows("ann-claude-code").look("machines-of-one").press("ann-claude-code").shows("model-b").look("agent")
	agent := evaluate[string](v, "location.href")
	v.open(url + "/matters").look("docket").press("All tests pass").shows(markup)
	v.do(chromedp.Click(`//input[@name="upheld"]`))
	v.press("Uphold").shows("!BLF").look("judgment").unfold().shows("BLF 1")
	matter := evaluate[string](v, "location.href")
	v.open(url+"/matters?only=judged").shows("confirmed", "All tests pass")
	// The sign-in ends in another tab, while this one has a rule half written.
	v.open(url+"/rules").fill("rules", "\nno-push: main\nno-write: kept/**")
	other := newViewer(t).open(url + "/").press("Sign out")
	v.front()
	v.press("Save").shows("Your sign-in has ended").look("unsent")
	other.front()
	other.open(link("ann@example.com")).press("Sign in")
	v.front()
	v.press("Send again").shows("Version 3", "+ no-write: kept/**")
	v.open(url + "/law").shows("SHA-256").look("law")

	proof := m.Bailiff(project, "prove", s.ID, "3").Want(0).Stdout
	v.open(url+"/receipt").look("empty-receipt").fill("receipt", proof).press("Check").shows("It is valid", "The lines that it proves").look("receipt")
	v.fill("receipt", regexp.MustCompile(`\\"time\\":\\"2`).ReplaceAllString(proof, `\"time\":\"1`)).press("Check").shows("is not valid", "!It is valid")

	receipts := m.Bailiff(project, "court", "receipt", "--json", filepath.Join(filepath.Dir(s.Chain()), "mandate.md")).Want(0).Stdout
	v.fill("receipt", receipts).press("Check").shows("It is valid", "ann-clerk").look("receipts")

	v.open(link("eve@example.com")).press("Sign in").shows("other", "!ann", "!acme")
	for _, page := range []string{agent, matter} {
		v.open(page).shows("Not Found", "!All tests pass", "!model-b")
	}
	v.open(url + "/matters").shows("There are no matters").open(url + "/rules").shows("!Version")
}

// front brings the tab forward, since one in the background takes no clicks.
func (v viewer) front() {
	_, err := chromedp.Call(v.ctx, cdppage.BringToFront, struct{}{})
	testkit.Must(v.t, err)
}

func TestTheFleetsPages(t *testing.T) {
	v := newViewer(t)
	c := courttest.Open(t, court.Options{Modules: modules.All()})
	server := httptest.NewServer(Team(c.Court, nil))
	defer server.Close()
	c.URL = server.URL
	clerks := sampleFleet(t, c, 60, 14)
	testkit.Must(t, clerks[1].Do(t.Context(), http.MethodPost, courtapi.LeavePath, nil, nil))
	odd := courtapi.Summary{Days: []courtapi.Day{{Date: time.Now().UTC().Format(time.DateOnly), Tallies: []courtapi.Tally{
		{Model: markup, Rule: markup + strings.Repeat("long", 40), Counts: courtapi.Counts{Holds: 300}},
	}}}}
	testkit.Must(t, clerks[2].Do(t.Context(), http.MethodPost, courtapi.SummaryPath, odd, nil))
	testkit.Must(t, c.Roll.SetAdmin(t.Context(), "acme", clerks[0].Email, true))
	link, err := c.Roll.SignInLink(t.Context(), "acme", clerks[0].Email)
	testkit.Must(t, err)

	v.open(SignInURL(c.URL, link)).press("Sign in").look("fleet")
	v.shows("55 of 60 machines", "dev1@example.com on laptop: has left", "hooks are off in codex", "no-write: migrations/**", markup)
	v.press("30 days").shows("The last 30 days").press("dev2@example.com").shows("no launcher has hooks", markup).look("person")
	v.open(c.URL+"/machines").look("machines").press("Needs attention").shows("has left", "!dev0@example.com on")
	v.open(c.URL + "/rules").shows("no-write: vendor/**").look("rules-on-trial")
	v.do(chromedp.EmulateViewport(390, 500))
	v.open(c.URL+"/machines?q=DEV17").shows("dev17@example.com · in touch just now", "!dev18")
}
