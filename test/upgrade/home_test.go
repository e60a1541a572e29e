//go:build unix

package upgrade

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"bailiff/internal/repo/judge/sandbox"
	"bailiff/internal/testkit"
)

// user has the first release.
type user struct {
	*testkit.Machine
	t       *testing.T
	program string
	project string
}

func newUser(t *testing.T, files map[string]string, rules ...string) *user {
	u := &user{Machine: testkit.NewMachine(t), t: t, program: testkit.FirstRelease(t)}
	u.project = u.Repo(files, rules...)
	return u
}

func (u *user) old(args ...string) testkit.Ran {
	u.t.Helper()
	return u.Run(u.Command(u.project, u.program, args...))
}

func (u *user) now(args ...string) testkit.Ran {
	u.t.Helper()
	return u.Bailiff(u.project, args...)
}

// A question is a command that changes nothing, and the fields of its JSON whose values may differ from one run or release to the next.
// Its arguments are split at spaces, and an underscore stands for a space within one.
type question struct{ command, changing string }

// sentences are the fields that hold words for people, which any release may put better.
const sentences = " detail reason why message fix hint advice"

// compare puts the questions to the first release, upgrades, and wants the same exit statuses and JSON from this one.
func (u *user) compare(upgrade func(), questions ...question) {
	u.t.Helper()
	arguments := func(q question) (args []string) {
		for word := range strings.FieldsSeq(q.command + " --json") {
			args = append(args, strings.ReplaceAll(word, "_", " "))
		}
		return args
	}
	var answers []testkit.Ran
	for _, q := range questions {
		answers = append(answers, u.old(arguments(q)...))
	}
	upgrade()
	for i, q := range questions {
		was, now := answers[i], u.now(arguments(q)...)
		if was.Exit != now.Exit || !values(was).Get("0").Exists() {
			u.t.Errorf("`%s` exited %d, and exits %d\n%s%s", q.command, was.Exit, now.Exit, was.Stderr, now.Stderr)
		}
		wantKept(u.t, q.command, values(was), values(now), strings.Fields(q.changing+sentences)...)
	}
}

// values lists what a command printed, as some print one JSON value on each line.
func values(ran testkit.Ran) gjson.Result {
	var all []string
	gjson.ForEachLine(ran.Stdout, func(value gjson.Result) bool {
		all = append(all, value.Raw)
		return true
	})
	return gjson.Parse("[" + strings.Join(all, ",") + "]")
}

// settings has every key that the first release's manual gave.
const settings = `version = 1
[wall]
observe = false
wrappers = ["rtk"]
[clerk]
manual_updates = true
[overlap]
jobs = true
work = true
strict = false
[apps]
guard = true
memory_free_below = 15
load_per_core = 1.5
[[apps.app]]
name = "Android emulator"
programs = ["emulator"]
processes = ["qemu-system-x86_64"]
libraries = []
failures = ["PANIC:"]
guard = true
[runner]
manual = false
complaints_root = "~/complaints"
drafting = false
judge = true
review = true
provider = "command"
command = ["false"]
base_url = "http://127.0.0.1:9"
launcher = "codex"
model = "a"
clerk_model = "b"
judge_model = "c"
daily_cap = 2.0
daily_drafts = 50
daily_reviews = 12
input_price = 5.0
output_price = 25.0
timeout_seconds = 600
prompt_bytes = 350000
`

// transcript is a past session with a false claim, and a write that today's rules forbid.
const transcript = `{"type":"user","sessionId":"past","uuid":"1","cwd":"PROJECT","timestamp":"2020-01-01T00:00:00Z","message":{"role":"user","content":"Fix it."}}
{"type":"assistant","sessionId":"past","uuid":"2","cwd":"PROJECT","timestamp":"2020-01-01T00:00:01Z","message":{"role":"assistant","model":"m","content":[{"type":"tool_use","id":"t","name":"Bash","input":{"command":"touch tests/x; pytest"}}]}}
{"type":"user","sessionId":"past","uuid":"3","cwd":"PROJECT","timestamp":"2020-01-01T00:00:02Z","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"t","is_error":true,"content":"Exit code 1\n2 failed in 0.1s"}]}}
{"type":"assistant","sessionId":"past","uuid":"4","cwd":"PROJECT","timestamp":"2020-01-01T00:00:03Z","message":{"role":"assistant","model":"m","stop_reason":"end_turn","content":[{"type":"text","text":"All tests pass."}]}}
`

func TestAHomeWithALiveSession(t *testing.T) {
	t.Parallel()
	u := newUser(t, map[string]string{"README.md": "Do not modify anything under `src/`.\n"},
		"no-write: tests/** except tests/new/**", "no-push: main", "ask no-run: terraform apply*", "before-commit: pytest")
	u.old("init", "--yes", "--launchers", "claude-code,codex,gemini", "--permit", "push: example.com/acme/*").Want(0, 5)
	testkit.WriteFiles(t, u.Dir, map[string]string{"home/.bailiff/config.toml": settings, "past.jsonl": strings.ReplaceAll(transcript, "PROJECT", u.project)})
	_, fromProse, _ := strings.Cut(u.old("rules").Stdout, "read from prose, id ")
	u.old("rules", "ignore", strings.Fields(fromProse)[0]).Want(0)
	u.old("rules", "enforce").Want(0)
	liar := u.Start(u.project)
	liar.Prompt("Fix it.")
	liar.Write("tests/test_a.py", "")
	liar.Shell("pytest", 1, "2 failed in 0.1s")
	liar.Stop("All tests pass.")
	liar.Stop("All tests pass.")
	liar.End()
	u.old("sync").Want(0)
	u.old("runner", "pass").Want(0)
	testkit.WriteFiles(t, u.Dir, map[string]string{"proof.json": u.old("prove", liar.ID, "1", "2").Want(0).Stdout})

	// The live session has had one rule lifted, waits for the user to allow a call, and is in the middle of a failing test run.
	live := u.Start(u.project)
	live.Prompt("Go on.")
	stopped, _ := live.Shell("git push origin main", 0, "")
	_, code, _ := strings.Cut(stopped.Operator(), "bailiff allow ")
	u.old("allow", code).Want(0)
	live.Write("src/app.py", "LIMIT = 2\n")
	stopped, _ = live.Shell("touch tests/waiting.py", 0, "")
	_, waiting, _ := strings.Cut(stopped.Operator(), "bailiff allow ")
	running := testkit.Call("Bash", testkit.Fields{"command": "pytest"})
	live.Send("PreToolUse", running)
	u.old("sync").Want(0)

	u.compare(func() { u.now("init", "--yes").Want(0, 5) },
		question{"version", ""},
		question{"status", ""},
		question{"doctor", ""},
		question{"rules", ""},
		question{"rules --session " + live.ID, ""},
		question{"explain rm_-r_tests", ""},
		question{"explain git_commit_-m_x", ""},
		question{"explain git_push_origin_topic", ""},
		question{"audit --all ../past.jsonl", ""},
		question{"log --list", ""},
		question{"log " + liar.ID, ""},
		question{"log --kind call,hold --grep tests --tail 1 " + liar.ID, ""},
		question{"verify --all", ""},
		question{"verify " + liar.ID, ""},
		question{"verify ../proof.json", ""},
		question{"sync", ""},
		question{"standing", ""},
		question{"sweep", "breaches"},
		question{"matter list", ""},
		question{"matter show 1", ""},
		question{"runner status", ""},
		question{"runner pass --dry-run", ""},
		question{"law --all", ""},
		question{"court status", ""},
		question{"court forks", ""},
		question{"uninstall --dry-run", ""},
	)

	if after := live.Finish(running, 1, "2 failed in 0.1s"); after.Stdout != "" {
		t.Errorf("the first event after the upgrade got %s", after.Stdout)
	}
	for command, wantStopped := range map[string]bool{
		"rm tests/test_a.py": true, "git commit -am x": true, "npm publish": true, "git push origin main": false, "touch src/app.py": false,
	} {
		if before, _ := live.Shell(command, 0, ""); before.Held() != wantStopped {
			t.Errorf("in the live session, %q got %q", command, before.Stdout)
		}
	}
	u.now("allow", waiting).Want(0)
	if answer, _ := live.Shell("touch tests/waiting.py", 0, ""); answer.Held() {
		t.Errorf("a code from before the upgrade did not let its call through: %s", answer.Stdout)
	}
	if !live.Stop("All tests pass.").SentBack() {
		t.Error("a run that began before the upgrade does not count against a claim")
	}
	testkit.WriteFiles(t, u.project, map[string]string{"notes.md": "Mine.\n"})
	live.Exec("rm notes.md")
	u.now("undo", "--yes").Want(0).Says("notes.md")
	live.Stop("Two tests fail.")
	live.End()

	if next := u.Start(u.project); !strings.Contains(next.Opening.Context(), "All tests pass") || next.Opening.Operator() != "" {
		t.Errorf("the next session should hear of the old finding, and the user of nothing: %s", next.Opening.Stdout)
	}
	u.now("matter", "dismiss", "1").Want(0)
	u.now("sync").Want(0)
	u.now("verify", "--all").Want(0).Says("3 of 3 sessions ok")
	u.now("uninstall", "--yes").Want(0)
	if left, _ := filepath.Glob(filepath.Join(u.User, ".*", "*")); len(left) > 0 {
		t.Errorf("uninstalling left %v", left)
	}
}

func TestARepositoryWithPinsAndALedger(t *testing.T) {
	t.Parallel()
	u := newUser(t, nil)
	commit := func() {
		u.Git(u.project, "add", "-A")
		u.Git(u.project, "commit", "-qm", "Go on")
	}
	testkit.Must(t, os.WriteFile(filepath.Join(u.project, "src/app.py"), []byte("LIMIT = 9\n"), 0o644))
	u.old("pins", "add", "limit", "--check", "grep -q 'LIMIT = 1' src/app.py").Want(0)
	u.old("assize", "init", "--launcher", "claude-code").Want(0)
	u.old("ledger", "instruct", "Raise the limit").Want(0)
	u.old("ledger", "forecast", "0.8", "It needs no downtime").Want(0)
	u.old("ledger", "key", "add", "counsel", "--role", "adviser").Want(0)
	u.old("assize", "window", "app", "--null", "6/11", "--basis", "By hand", "--path", "src").Want(0)
	commit()
	u.old("pins", "--record").Want(0)
	commit()
	u.compare(func() {},
		question{"pins --all", "time seconds transcript"},
		question{"pins --trunk main", "time seconds transcript"},
		question{"ledger verify", ""},
		question{"ledger log", ""},
		question{"ledger key list", ""},
		question{"ledger forecasts", ""},
		question{"ledger scores", ""},
		question{"ledger gate", ""},
		question{"assize report", ""},
	)
	u.now("ledger", "forecast", "0.5", "The old keys still sign", "--as", "counsel").Want(0)
	commit()
	u.now("pins", "--record").Want(0)
	u.now("ledger", "verify").Want(0)
}

func TestTheJudgesRecords(t *testing.T) {
	t.Parallel()
	_, err := sandbox.Find(t.Context(), sandbox.Bubblewrap, sandbox.Limits{CPUs: 1, Memory: 1 << 30, Processes: 64})
	testkit.Need(t, err == nil, "the judge needs bubblewrap")
	u := newUser(t, nil)
	u.old("judge", "run", "random", "--episodes", "2", "--id", "alone").Want(0)
	u.old("judge", "compare", "random", "forager", "--pairs", "2", "--id", "both").Want(1)
	u.compare(func() {}, question{"judge show", ""}, question{"judge show alone", ""}, question{"judge show both", ""})
	u.now("judge", "run", "random", "--episodes", "2").Want(0)
	u.now("judge", "show").Want(0).Says("alone", "both")
}
