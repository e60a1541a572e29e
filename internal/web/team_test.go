package web

import (
	"bufio"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/chromedp/chromedp"

	"bailiff/internal/testkit"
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

	join := m.Command(m.User, "bailiff", "join", url, "--approve")
	said, err := join.StderrPipe()
	testkit.Must(t, err)
	testkit.Must(t, join.Start())
	t.Cleanup(func() { _ = join.Process.Kill() })
	line, err := bufio.NewReader(said).ReadString('\n')
	testkit.Must(t, err)
	approve := regexp.MustCompile(`http://[^\s,]+`).FindString(line)

	v.open(url + "/install").shows("bailiff join " + url).look("install")
	v.open(url + "/").shows("one-time link").look("sign-in")
	first := link("ann@example.com")
	v.open(first).look("sign-in-link").press("Sign in").shows("acme", "No machine has joined", "!eve@").look("empty-account")
	v.open(url + "/matters").shows("There are no matters").look("empty-docket")
	v.open(url + "/rules").look("empty-company").press("Sign out")
	v.open(first).press("Sign in").shows("has been used")
	v.open(approve).open(link("ann@example.com")).press("Sign in").shows("asks to join acme").look("approve")
	v.fill("lines", "fly: anywhere").press("Approve").shows("is not a permission")
	v.fill("lines", "push: example.com/acme/*").press("Approve").shows("Approved")
	testkit.Must(t, join.Wait())

	v.open(url+"/rules").fill("rules", "no-push: main\nno-write: vendor/**").fill("note", markup).press("Save")
	v.fill("rules", "no-push: main\nnever: this").press("Save").shows("never", "!Version 2")
	v.fill("rules", "no-push: main\nno-write: migrations/**").press("Save").shows("Version 2", "+ no-write: migrations/**", "− no-write: vendor/**", markup).look("company")

	v.open(url+"/").fill("email", "bo@example.com").press("Invite").look("invited")
	invitation := linkIn(v.text())
	v.open(invitation).shows("Join acme", "bo@example.com", "--invite").look("invitation")
	v.open(url+"/").press("Withdraw").open(invitation).shows("withdrawn", "!--invite")

	project := shop(m)
	s := disputed(m, project, "4c1e9a07", markup)
	v.open(url+"/").shows("ann-claude-code", "Last witnessed").look("account").press("ann-claude-code").shows("model-b").look("agent")
	agent := evaluate[string](v, "location.href")
	v.open(url + "/matters").look("docket").press("All tests pass").shows(markup)
	v.do(chromedp.Click(`//input[@name="upheld"]`))
	v.press("Uphold").shows("BLF 1").look("judgment")
	matter := evaluate[string](v, "location.href")
	v.open(url + "/matters?only=judged").shows("BLF 1")
	v.open(url + "/law").shows("SHA-256").look("law")

	proof := m.Bailiff(project, "prove", s.ID, "3").Want(0).Stdout
	v.open(url+"/receipt").look("empty-receipt").fill("receipt", proof).press("Check").shows("It holds", "The lines that it proves").look("receipt")
	v.fill("receipt", regexp.MustCompile(`\\"time\\":\\"2`).ReplaceAllString(proof, `\"time\":\"1`)).press("Check").shows("does not hold", "!It holds")

	v.open(link("eve@example.com")).press("Sign in").shows("other", "!ann", "!acme")
	for _, page := range []string{agent, matter} {
		v.open(page).shows("Not Found", "!All tests pass", "!model-b")
	}
	v.open(url + "/matters").shows("There are no matters").open(url + "/rules").shows("!Version")
}
