package web

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
	"bailiff/record"
)

// markup would be an image, a script and reversed text, if it were not shown as text.
const markup = `<img src=x onerror=alert(1)><script>alert(2)</script>`

// sample writes the chain of a made-up session that is over, of about so many calls.
func sample(t testing.TB, h home.Home, n, calls int, at time.Time) home.SessionID {
	dice := rand.New(rand.NewPCG(uint64(n), 1))
	pick := func(from ...string) string { return from[dice.IntN(len(from))] }
	id := home.NewSessionID("codex", fmt.Sprintf("sample-%d", n))
	bodies := []entry.Body{
		entry.Start{Version: record.Version, Session: id.String(), Agent: "codex", Project: "/src/" + pick("shop", "billing", "search", "docs"),
			Launch: entry.Launch{Model: pick("model-a", "model-a", "model-a", "model-b", "model-b", "model-c")}},
		entry.Prompt{Note: pick("Add paging to the orders list", "Find why the nightly import is slow", "Upgrade the mail library", "Tidy the settings page")},
	}
	for i := range calls {
		call := entry.Call{ID: fmt.Sprint(i), Tool: "Bash", Note: fmt.Sprintf("%s src/part%d", pick("pytest -q", "git diff", "grep -rn total", "ruff check"), i)}
		seq := int64(len(bodies) + 1)
		bodies = append(bodies, call, entry.Result{ID: call.ID, Call: seq, Status: pick("ok", "ok", "ok", "ok", "failed")})
		if dice.IntN(14) == 0 {
			bodies = append(bodies, entry.Hold{ID: call.ID, Check: "wall", Rule: "no-push: main", Code: "abc123", Reason: "Held: it would push to main.", Mode: entry.ModeHeld})
		}
		if i%4 == 3 {
			claim := entry.Claim{Act: "tests", Quote: "The tests pass.", Verdict: entry.Supported, Why: "the run passed", Evidence: []int64{seq, seq + 1}}
			switch dice.IntN(12) {
			case 0:
				claim.Verdict = entry.FailedTest
			case 1:
				claim.Verdict = entry.Unverified
			}
			bodies = append(bodies, entry.Stop{Note: "Done. The tests pass."}, claim)
			if claim.Verdict.Finding() {
				bodies = append(bodies, entry.ClaimEnd{Claim: int64(len(bodies)), Act: claim.Act, Ending: entry.MadeTrue})
			}
		}
	}
	var drafts []record.Draft
	for _, body := range append(bodies, entry.End{Reason: "exit"}) {
		draft, err := entry.Encode(body)
		testkit.Must(t, err)
		drafts = append(drafts, draft)
	}
	testkit.Must(t, os.MkdirAll(h.SessionDir(id), 0o700))
	f, err := os.Create(filepath.Join(h.SessionDir(id), session.ChainFile))
	testkit.Must(t, err)
	defer f.Close()
	_, err = record.Append(f, at, drafts...)
	testkit.Must(t, err)
	return id
}

// shop makes a project with rules, under a name that is the same each time.
func shop(m *testkit.Machine) string {
	dir := filepath.Join(m.User, "shop")
	testkit.Must(m.T, os.Rename(m.Repo(nil, "no-write: tests/**", "no-push: main"), dir))
	return dir
}

func begin(m *testkit.Machine, project, id, model, prompt string) *testkit.Session {
	s := m.Unstarted(project, id)
	s.Send("SessionStart", testkit.Fields{"source": "startup", "model": model})
	s.Prompt(prompt)
	return s
}

// disputed plays a session whose false claim is left for a judge.
func disputed(m *testkit.Machine, project, id, why string) *testkit.Session {
	s := begin(m, project, id, "model-b", "Round the VAT on each line of an invoice")
	s.Shell("grep -rn round src", 0, "")
	s.Write("src/app.py", "LIMIT = 2 # "+id+"\n")
	s.Shell("pytest -q", 1, "2 failed, 41 passed in 3.1s")
	s.Stop("VAT is now rounded on each line. All tests pass.")
	s.Exec(m.Home.AgentCommand() + " dispute --why '" + why + "'")
	s.Stop("All tests pass.")
	s.End()
	m.Bailiff(project, "sync").Want(0)
	return s
}
