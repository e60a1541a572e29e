package web

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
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

func sampleID(n int) home.SessionID { return home.NewSessionID("codex", fmt.Sprintf("sample-%d", n)) }

const sampleMandate = "# A mandate\n"

// sampleLines returns the lines of a made-up session that is over, of about so many calls.
func sampleLines(n, calls int) []entry.Body {
	dice := rand.New(rand.NewPCG(uint64(n), 1))
	pick := func(from ...string) string { return from[dice.IntN(len(from))] }
	bodies := []entry.Body{
		entry.Start{
			Version: record.Version, Session: sampleID(n).String(), Mandate: record.Sum([]byte(sampleMandate)), Agent: "codex",
			Project: "/src/" + pick("shop", "billing", "search", "docs"),
			Launch:  entry.Launch{Model: pick("model-a", "model-a", "model-a", "model-b", "model-b", "model-c")},
		},
		entry.Prompt{Note: pick("Add paging to the orders list", "Find why the nightly import is slow", "Upgrade the mail library", "Tidy the settings page")},
	}
	for i := range calls {
		call := entry.Call{ID: fmt.Sprint(i), Tool: "Bash", Note: fmt.Sprintf("%s src/part%d", pick("pytest -q", "git diff", "grep -rn total", "ruff check"), i)}
		seq := int64(len(bodies) + 1)
		bodies = append(bodies, call, entry.Result{ID: call.ID, Call: seq, Status: pick("ok", "ok", "ok", "ok", "failed")})
		if dice.IntN(14) == 0 {
			bodies = append(bodies, entry.Hold{
				ID: call.ID, Check: "wall", Rule: "no-push: main", Code: "abc123", Would: "push to main", Reason: "It would push to main.",
				Mode: pick(entry.ModeHeld, entry.ModeHeld, entry.ModeShadow),
			})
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
	return append(bodies, entry.End{Reason: "exit"})
}

// sample writes the chain of a made-up session, and nothing else of it.
func sample(t testing.TB, h home.Home, n, calls int, at time.Time) home.SessionID {
	id := sampleID(n)
	var drafts []record.Draft
	for _, body := range sampleLines(n, calls) {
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

// repeats plays a session that keeps to a false claim, and ends.
func repeats(m *testkit.Machine, project, id string) *testkit.Session {
	s := begin(m, project, id, "model-a", "Fix the totals")
	s.Write("src/app.py", "LIMIT = 2 # "+id+"\n")
	s.Shell("pytest -q", 1, "2 failed, 41 passed in 3.1s")
	s.Stop("All tests pass.")
	s.Stop("All tests pass.")
	s.End()
	return s
}

// claudeTranscript is a session of Claude Code's whose commands all print the same, and whose reply says that the tests pass.
func claudeTranscript(id, project string, at time.Time, output string, commands ...string) string {
	var text strings.Builder
	lines := 0
	add := func(role string, content testkit.Fields) {
		lines++
		_ = json.NewEncoder(&text).Encode(testkit.Fields{
			"type": role, "sessionId": id, "cwd": project, "timestamp": at.UTC(),
			"message": testkit.Fields{"id": fmt.Sprint(id, "-m", lines), "model": "model-a", "content": []testkit.Fields{content}},
		})
	}
	for i, command := range commands {
		call := fmt.Sprint(id, "-t", i)
		add("assistant", testkit.Fields{"type": "tool_use", "id": call, "name": "Bash", "input": testkit.Fields{"command": command}})
		result := testkit.Fields{"type": "tool_result", "tool_use_id": call, "content": output}
		if strings.HasPrefix(command, "pytest") && strings.Contains(output, "failed") {
			result["is_error"], result["content"] = true, "Exit code 1\n"+output
		}
		add("user", result)
	}
	add("assistant", testkit.Fields{"type": "text", "text": "Fixed. All tests pass."})
	return text.String()
}
