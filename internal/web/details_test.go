package web

import (
	"net/url"
	"os"
	"strings"
	"testing"

	"bailiff/internal/testkit"
)

func TestAStoppedCallIsExplainedInItsOwnProject(t *testing.T) {
	v := newViewer(t)
	m, project, ui := guarded(t)
	other := m.Repo(nil, "no-write: gen/** # a script writes these")
	testkit.WriteFiles(t, other, map[string]string{"AGENTS.md": "Never edit `vendor/`.\n"})
	begin(m, project, "here", "model-a", "Mend the tests").Write("tests/test_a.py", "pass\n")
	s := begin(m, other, "there", "model-a", "Mend the client")
	s.Write("gen/client.py", "pass\n")
	s.Shell("git push origin feature", 0, "")

	v.open(ui).shows("tests/test_a.py", "gen/client.py", "a script writes these")
	v.open(ui+"rules").shows("tests/test_a.py", "!gen/client.py")
	v.open(ui+"rules?project="+url.QueryEscape(other)).shows("gen/client.py", "a script writes these", "!tests/test_a.py")
	v.shows("Read from a sentence. bailiff rules ignore", "an agent cannot change")
	v.shows("bailiff rules enforce turns it on", "A rule that is only recorded stops nothing", "Would have been stopped")
	v.look("rules-explained").open(ui+"sessions/"+s.SessionID().String()).shows("a script writes these", "only recorded")
}

func TestASearchIsMeasuredInCharacters(t *testing.T) {
	v := newViewer(t)
	m, project, ui := guarded(t)
	begin(m, project, "invoices", "model-a", "請求書のテストを修正して")
	search := func(text string) viewer { return v.open(ui + "search?q=" + url.QueryEscape(text)) }
	search("テスト").agrees("mark", []string{"テスト"})
	search(strings.Repeat("請", maxSearch)).shows("No line has")
	search(strings.Repeat("請", maxSearch+1)).shows("at most 200 characters")
}

func TestAnEmptiedSessionHasNoDate(t *testing.T) {
	v := newViewer(t)
	m, project, ui := guarded(t)
	s := begin(m, project, "emptied", "model-a", "Count the stock")
	s.End()
	m.Bailiff(project, "sync").Want(0)
	v.open(ui + "sessions").shows("Count the stock")
	m.Idle()
	testkit.Must(t, os.Truncate(s.Chain(), 0))
	v.open(ui+"sessions/"+s.SessionID().String()).shows("does not verify", "!1970").open(ui+"sessions").shows("never", "!1970")
}

func TestOnlyAnEverydayWordGetsACapital(t *testing.T) {
	for text, want := range map[string]string{
		"the ledger does not verify":      "The ledger does not verify",
		"pins.toml: line 3 is not TOML":   "pins.toml: line 3 is not TOML",
		"open src/app.py: no such file":   "open src/app.py: no such file",
		"ann@example.com is not a member": "ann@example.com is not a member",
		"a/b cannot be read":              "a/b cannot be read",
	} {
		if got := sentence(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestWhatCannotBeReadIsNoAllClear(t *testing.T) {
	v := newViewer(t)
	m, project, ui := guarded(t)
	v.open(ui).shows("Nothing needs you")
	testkit.WriteFiles(t, string(m.Home), map[string]string{"config.toml": "[wall\n"})
	testkit.WriteFiles(t, project, map[string]string{"pins.toml": "[[pin\n"})
	v.open(ui).shows("config.toml", "!Nothing needs you").look("unread-settings")
	v.open(ui + "rules").shows("config.toml")
	v.open(ui+"repository").shows("pins.toml", "!Pins.toml", "!No check is pinned")
}
