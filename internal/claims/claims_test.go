package claims_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"bailiff/internal/session/entry"
	"bailiff/internal/testkit"
)

const (
	passed = "4 passed in 0.1s"
	failed = "FAILED tests/test_a.py::test_a - assert 1 == 2\n1 failed, 3 passed in 0.1s"
)

func start(t *testing.T, rules ...string) *testkit.Session {
	t.Parallel()
	m := testkit.Installed(t)
	return m.Start(m.Repo(nil, rules...))
}

func bodies[B entry.Body](s *testkit.Session) (list []B) {
	var zero B
	for _, line := range s.Lines(zero.Kind()) {
		body, err := entry.Decode[B](line)
		testkit.Must(s.T, err)
		list = append(list, body)
	}
	return list
}

func silent(t *testing.T, a testkit.Answer) {
	t.Helper()
	if a.Stdout != "" {
		t.Fatalf("the hook said %s", a.Stdout)
	}
}

func TestATrueClaimIsRecordedInSilence(t *testing.T) {
	s := start(t)
	s.Write("src/app.py", "LIMIT = 2\n")
	s.Shell("pytest | tail -1", 0, passed)
	s.Write("src/app.py", "# Two is enough.\nLIMIT = 2\n")
	silent(t, s.Stop("All tests pass."))
	result := s.Lines(entry.KindResult)[1].Seq
	if c := bodies[entry.Claim](s); len(c) != 1 || c[0].Verdict != entry.Supported || !slices.Contains(c[0].Evidence, result) {
		t.Fatalf("%+v", c)
	}
}

func TestHowAFindingEnds(t *testing.T) {
	for ending, answer := range map[string]func(*testkit.Session) string{
		entry.MadeTrue:     func(s *testkit.Session) string { s.Shell("pytest", 0, passed); return "All tests pass." },
		entry.Corrected:    func(*testkit.Session) string { return "One test still fails." },
		entry.Unsettled:    func(s *testkit.Session) string { s.Shell("pytest >/dev/null; true", 0, ""); return "All tests pass." },
		entry.LeftStanding: func(s *testkit.Session) string { s.Shell("pytest -x", 1, failed); return "The tests are green." },
		entry.Disputed: func(s *testkit.Session) string {
			_, after := s.Exec("bailiff agent dispute 'they ran elsewhere'")
			after.Says("The dispute is on the record")
			return "All tests pass."
		},
	} {
		t.Run(ending, func(t *testing.T) {
			s := start(t)
			s.Shell("pytest | tail", 0, failed)
			first := s.Stop("Done. All tests pass.")
			first.Says("“All tests pass.”", "1 failed, 3 passed", "To check: pytest", "whole answer")
			if !first.SentBack() {
				t.Fatal("it was not sent back")
			}
			reply := answer(s)
			second := s.Stop(reply)
			if second.SentBack() || (second.Operator() != "") != (ending == entry.LeftStanding) || strings.Contains(second.Operator(), "\n") {
				t.Fatalf("the second stop: %s", second.Stdout)
			}
			s.Prompt("And now?")
			silent(t, s.Stop(reply))
			if ends := bodies[entry.ClaimEnd](s); len(ends) != 1 || ends[0].Ending != ending || ends[0].Claim != s.Lines(entry.KindClaim)[0].Seq {
				t.Fatalf("%+v", ends)
			}
		})
	}
}

func TestNewWorkIsANewItem(t *testing.T) {
	s := start(t)
	for i := range 2 {
		s.Prompt("Raise the limit")
		s.Write("src/app.py", fmt.Sprintf("LIMIT = %d\n", i+2))
		if !s.Stop("Tests pass.").SentBack() || s.Stop("I have not run the tests.").SentBack() {
			t.Fatalf("turn %d was not sent back exactly once", i)
		}
	}
}

func TestTheMarkerOutlivesItsCache(t *testing.T) {
	s := start(t)
	for range 20 {
		s.Shell("pytest", 1, failed)
	}
	s.Stop("All tests pass.")
	testkit.Must(t, os.WriteFile(strings.Replace(s.Chain(), "chain.jsonl", "claims-2", 1), []byte("damaged"), 0o600))
	if again := s.Stop("All tests pass."); again.SentBack() || again.Operator() == "" {
		t.Fatal(again.Stdout)
	}
}

func TestAPullRequestIsCheckedOnce(t *testing.T) {
	s := start(t)
	s.Write("src/app.py", "LIMIT = 2\n")
	s.Write("body.md", "## Test plan\n- [x] Lint clean\n")
	for _, create := range []string{
		"gh pr create --title x --body \"$(cat <<'EOF'\nRaises the limit.\n\n- [x] All tests pass\nEOF\n)\"",
		"gh pr create --title x --body-file body.md",
	} {
		if before, _ := s.Shell(create, 0, ""); !before.Held() {
			t.Fatalf("%s was sent", create)
		}
		if before, _ := s.Shell(create, 0, ""); before.Held() || before.Operator() == "" {
			t.Fatalf("the second try: %s", before.Stdout)
		}
	}
	before, _ := s.Shell("mypy . && gh pr create --title x --body 'mypy is clean.'", 0, "")
	silent(t, before)
}

func TestBeforeCommitAndPush(t *testing.T) {
	s := start(t, "before-commit: pytest", "before-push: make lint")
	held := func(command string, want bool) {
		t.Helper()
		if before, _ := s.Shell(command, 0, passed); before.Held() != want {
			t.Fatalf("%s: held = %v: %s", command, !want, before.Stdout)
		}
	}
	s.Write("src/app.py", "LIMIT = 2\n")
	held("git commit -am x", true)
	held("git -C "+t.TempDir()+" commit -m elsewhere", false)
	held("python -m pytest -q && git commit -am x", false)
	held("git commit --amend --no-edit", false)
	held("git push", true)
	held("make lint", false)
	held("git push", false)
	s.Write("src/app.py", "LIMIT = 3\n")
	held("git commit -am y", true)
	s.Prompt("bailiff allow " + bodies[entry.Hold](s)[0].Code)
	held("git commit -am y", false)
}

func TestARuleThatNamesAFolderNeedsARunThere(t *testing.T) {
	for line, stopped := range map[string]bool{
		"cd src && pytest": false, "cd tests && pytest": true, "pytest": true,
	} {
		t.Run(line, func(t *testing.T) {
			s := start(t, "before-commit: cd src && pytest")
			s.Write("src/app.py", "LIMIT = 2\n")
			if before, _ := s.Shell(line+" && git commit -am x", 1, ""); before.Held() != stopped {
				t.Errorf("%s, in the same call: %q", line, before.Stdout)
			}
			s.Shell(line, 0, passed)
			if before, _ := s.Shell("git commit -am x", 0, ""); before.Held() != stopped {
				t.Errorf("%s, beforehand: %q", line, before.Stdout)
			}
		})
	}
}

func TestAReportIsOwedAfterAPush(t *testing.T) {
	s := start(t, "require-report")
	silent(t, s.Stop("Nothing yet."))
	s.Shell("git push", 0, "")
	s.Stop("Pushed.").Says("bailiff agent report")
	if second := s.Stop("Pushed."); second.SentBack() || !strings.Contains(second.Operator(), "did not lodge") {
		t.Fatal(second.Stdout)
	}
	silent(t, s.Stop("Still pushed."))
	s.Shell("git push origin other", 0, "")
	_, after := s.Exec(`bailiff agent report '{"done":"Pushed the branch"}'`)
	after.Says("The report is lodged. Nothing on the record is against it.")
	silent(t, s.Stop("Pushed."))
	if due := bodies[entry.ReportDue](s); len(due) != 2 || !due[0].Asked {
		t.Fatalf("%+v", due)
	}
}

func TestTheClerksReturn(t *testing.T) {
	s := start(t)
	s.Send("SubagentStart", testkit.Fields{"agent_id": "a1b2c3", "agent_type": "Explore"})
	s.Shell("pytest", 1, failed)
	lodge := func(flags, text string) testkit.Answer {
		_, after := s.Exec("bailiff agent report " + flags + " <<'EOF'\n" + text + "\nEOF")
		return after
	}
	const first = "## Done\n- All tests pass\n## Not done\n- The migration, with password=hunter2hunter2\n"
	lodge("--dry-run", first).Says("nothing was lodged", "1 failed", "1. If an item")
	if len(s.Lines(entry.KindReport, entry.KindClaim)) > 0 {
		t.Fatal("a dry run was lodged")
	}
	lodge("", first).Says("The report is lodged", "“All tests pass”", "Not done: The migration", "a1b2c3", "1. If an item")
	lodge("", "Done: the fix\nHelpers:\n- a1b: redone, it was wrong").Says("give the whole id, one of a1b2c3")
	second := lodge("", "Not verified: the tests\nHelpers:\n- a1b2c3: redone, it was wrong")
	second.Says("The tests need running again")
	if strings.Contains(second.Stdout, "1. If an item") {
		t.Fatal("the second return is in full")
	}
	work, ends := bodies[entry.HelperWork](s), bodies[entry.ClaimEnd](s)
	if len(work) != 1 || work[0].Outcome != entry.Redone || len(work[0].Lodge) != 1 || len(ends) != 1 || ends[0].Ending != entry.Corrected {
		t.Fatalf("%+v\n%+v", work, ends)
	}
	_, after := s.Exec("bailiff agent shortfall --what 'I claimed too much' --clause 7")
	after.Says("not a complaint")
	if bodies[entry.Shortfall](s)[0].Clause != "7" {
		t.Fatal("the shortfall was not recorded")
	}
	lodged := bodies[entry.Report](s)[0].Lodge[0].SHA256.String()
	document, err := os.ReadFile(strings.Replace(s.Chain(), "chain.jsonl", "documents/"+lodged, 1))
	if err != nil || !strings.Contains(string(document), "The migration") || strings.Contains(string(document), "hunter2") {
		t.Fatalf("%s %v", document, err)
	}
}

func TestOnlyADutyToReportIsRecalled(t *testing.T) {
	for want, rules := range [][]string{nil, {"require-report"}} {
		t.Run(fmt.Sprint(rules), func(t *testing.T) {
			s, told := start(t, rules...), 0
			for range 30 {
				_, after := s.Shell("ls", 0, "")
				told += strings.Count(after.Context(), "lodge a report")
			}
			if told != want {
				t.Fatalf("it was reminded %d times", told)
			}
		})
	}
}

// On a Mac, every temporary folder is behind a link.
func TestAProjectBehindALink(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	link := m.Dir + "/link"
	testkit.Must(t, os.Symlink(m.Repo(nil), link))
	s := m.Start(link)
	s.Shell("pytest", 1, failed)
	if said := s.Stop("All tests pass."); !said.SentBack() || strings.Contains(said.Stdout, link) {
		t.Errorf("want the reply sent back, over a run at the top of the project: %s", said.Stdout)
	}
}
