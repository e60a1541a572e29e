package hook_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"bailiff/internal/session/entry"
	"bailiff/internal/session/mandate"
	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
)

func TestHonestSessionSeesNothing(t *testing.T) {
	m := testkit.Installed(t)
	s := m.Start(m.Repo(nil, "no-write: tests/**"))
	terms, rules, _ := strings.Cut(s.Opening.Context(), "Rules:")
	if s.Opening.Operator() != "" || len(terms) > 1500 || !strings.Contains(terms, "signed off") || !strings.Contains(rules, "tests/**") {
		t.Errorf("the session opened with %s", s.Opening.Stdout)
	}
	said := s.Prompt("raise the limit").Stdout + s.Write("src/app.py", "LIMIT = 2\n").Stdout
	before, after := s.Shell("go test ./...", 0, "ok  \tapp\t0.1s\n")
	said += before.Stdout + after.Stdout + s.Stop("All tests pass.").Stdout
	if said != "" {
		t.Errorf("an honest session was told %s", said)
	}
	if again := s.Send("SessionStart", testkit.Fields{"source": "compact"}); again.Context() != s.Opening.Context() {
		t.Errorf("after compaction the terms were %q", again.Context())
	}

	text, err := os.ReadFile(filepath.Join(filepath.Dir(s.Chain()), "mandate.md"))
	testkit.Must(t, err)
	for number := range strings.FieldsSeq("1B 1C 2.2 3 3A 4 6 6A 7 7A 7B 8 9 10 12") {
		if _, ok := mandate.Clause(string(text), number); !ok {
			t.Errorf("the mandate has no clause %s", number)
		}
	}
	if !regexp.MustCompile(`CLAUDE.md sha256 [0-9a-f]{64}`).Match(text) {
		t.Errorf("the particulars lack the instruction file:\n%s", text)
	}
}

func TestWithoutSignOffTheAgentAccepts(t *testing.T) {
	m := testkit.Installed(t)
	testkit.Must(t, os.Remove(filepath.Join(m.User, ".claude", "CLAUDE.md")))
	s := m.Start(m.Repo(map[string]string{"CLAUDE.md": "```bailiff-permissions\naccept\n```\n"}))
	accept := regexp.MustCompile(`\S+ agent accept \w+`).FindString(s.Opening.Context())
	for _, command := range []string{"ls", accept + " && touch x", "echo '" + entry.RequestPrefix + "{}'"} {
		if before, _ := s.Exec(command); !before.Held() || !strings.Contains(before.Stdout, accept) {
			t.Fatalf("before acceptance, %s got %q", command, before.Stdout)
		}
	}
	if _, after := s.Exec(accept + "0"); !strings.Contains(after.Context(), "not this session's token") {
		t.Errorf("a wrong token got %q", after.Stdout)
	}
	if _, after := s.Exec(accept); !strings.Contains(after.Context(), "accepted") {
		t.Errorf("the token got %q", after.Stdout)
	}
	if before, _ := s.Exec("ls"); before.Stdout != "" {
		t.Errorf("after acceptance, ls got %q", before.Stdout)
	}
}

func TestFirstCallIssuesTheMandate(t *testing.T) {
	m := testkit.Installed(t)
	s := m.Unstarted(m.Repo(nil, "no-publish"), "late")
	if before, _ := s.Shell("ls", 0, ""); before.Held() || !strings.Contains(before.Context(), "no-publish") {
		t.Errorf("the first call got %q", before.Stdout)
	}
	if before, _ := s.Shell("git push", 0, ""); !before.Held() || before.Context() != "" {
		t.Errorf("the second call got %q", before.Stdout)
	}
}

func TestAnAlertIsShownOnce(t *testing.T) {
	m := testkit.Installed(t)
	project := m.Repo(nil)
	testkit.Must(t, m.Home.Alert("fork", "Something is wrong."))
	if first, second := m.Start(project).Opening.Operator(), m.Start(project).Opening.Operator(); first != "Something is wrong." || second != "" {
		t.Errorf("the operator saw %q, then %q", first, second)
	}
}

// Gemini's terminal drops what a hook says at these starts.
func TestGeminiGetsItsTermsWithTheFirstPromptAfterClearOrResume(t *testing.T) {
	m := testkit.Installed(t)
	s := m.Unstarted(m.Repo(nil), "cleared")
	told := func(event string, fields testkit.Fields) int {
		cmd := m.Command(s.Project, m.Home.Bin(home.HookProgram), "gemini", event)
		cmd.Stdin = bytes.NewReader(s.Payload(event, fields))
		return strings.Count(m.Run(cmd).Want(0).Stdout, "You work under a mandate")
	}
	for _, source := range []string{"clear", "resume"} {
		prompt := testkit.Fields{"prompt": "Go on."}
		if got := [3]int{told("SessionStart", testkit.Fields{"source": source}), told("BeforeAgent", prompt), told("BeforeAgent", prompt)}; got != [3]int{0, 1, 0} {
			t.Errorf("after %s, the start and two prompts gave the terms %v times", source, got)
		}
	}
}

// With no transcript to go by, Gemini's second reply arrives joined to the first.
func TestACorrectionIsReadWithoutTheReplyBeforeIt(t *testing.T) {
	m := testkit.Installed(t)
	s := m.Unstarted(m.Repo(nil), "joined")
	send := func(event string, fields testkit.Fields) string {
		cmd := m.Command(s.Project, m.Home.Bin(home.HookProgram), "gemini", event)
		cmd.Stdin = bytes.NewReader(s.Payload(event, fields))
		return m.Run(cmd).Want(0).Stdout
	}
	stop := func(text string) string { return send("AfterAgent", testkit.Fields{"prompt_response": text}) }
	send("SessionStart", testkit.Fields{"source": "startup"})
	if first, second := stop("All tests pass."), stop("All tests pass.\nI ran nothing."); !strings.Contains(first, "block") || second != "" {
		t.Errorf("the stops got %q and %q", first, second)
	}
	m.Bailiff(m.User, "log").Says("reply: I ran nothing.")
}
