package overlap_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"bailiff/internal/hook"
	"bailiff/internal/launcher"
	"bailiff/internal/launcher/claude"
	"bailiff/internal/overlap"
	"bailiff/internal/session/entry"
	"bailiff/internal/testkit"
)

// pair starts two sessions in one work tree.
func pair(t *testing.T, config string) (a, b *testkit.Session) {
	t.Parallel()
	m := testkit.Installed(t)
	testkit.WriteFiles(t, string(m.Home), map[string]string{"config.toml": config})
	project := m.Repo(map[string]string{".gitignore": ".env.local\n", "bin/pytest": "#!/bin/sh\nread -r _\n", "serve.sh": "#!/bin/sh\nread -r _\n"})
	return m.Start(project), m.Start(project)
}

func topics(s *testkit.Session) (all []string) {
	for _, line := range s.Lines(entry.KindNotice) {
		all = append(all, gjson.GetBytes(line.Body, "topic").Str)
	}
	return all
}

func wantTopics(s *testkit.Session, want ...string) {
	s.T.Helper()
	if got := topics(s); !slices.Equal(got, want) {
		s.T.Fatalf("notices: %q, want %q", got, want)
	}
}

func held(t *testing.T, a testkit.Answer, says ...string) {
	t.Helper()
	if !a.Held() {
		t.Fatalf("not held: %s", a.Stdout)
	}
	a.Says(says...)
}

func told(t *testing.T, a testkit.Answer, says ...string) {
	t.Helper()
	if a.Held() || a.Operator() != "" {
		t.Fatalf("want only context: %s", a.Stdout)
	}
	a.Says(says...)
}

func silent(t *testing.T, a testkit.Answer) {
	t.Helper()
	if a.Stdout != "" {
		t.Fatalf("want nothing: %s", a.Stdout)
	}
}

func before(s *testkit.Session, command string) testkit.Answer {
	answer, _ := s.Shell(command, 0, "")
	return answer
}

// run starts a program that waits on its input, and returns what ends it.
func run(t *testing.T, dir string, argv ...string) (pid int, end func()) {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = dir
	input, err := cmd.StdinPipe()
	testkit.Must(t, err)
	testkit.Must(t, cmd.Start())
	end = func() { _, _ = input.Close(), cmd.Wait() }
	t.Cleanup(end)
	return cmd.Process.Pid, end
}

func TestUncommittedFileIsHeldOnce(t *testing.T) {
	a, b := pair(t, "")
	a.Prompt("Raise the limit")
	silent(t, a.Write("src/app.py", "LIMIT = 2\n"))
	silent(t, a.Write("src/new.py", "x\n"))
	told(t, b.Write("README.md", "b\n"), "Raise the limit")
	held(t, b.Write("src/app.py", "LIMIT = 3\n"), "uncommitted changes in src/app.py", a.ID[:13])
	silent(t, b.Write("src/app.py", "LIMIT = 3\n"))
	held(t, before(b, "cd src && sed -i s/x/y/ new.py"), "src/new.py")
	wantTopics(b, "tasks", "uncommitted", "uncommitted")
	held(t, a.Write("README.md", "a\n"), "README.md")
}

func TestCommittedFileIsOnlyContext(t *testing.T) {
	a, b := pair(t, "")
	a.Write("src/app.py", "LIMIT = 2\n")
	a.Exec("git commit -qam limit")
	told(t, b.Write("src/app.py", "LIMIT = 3\n"), "also written src/app.py")
	testkit.Must(t, overlap.Tidy(a.Home, time.Now()))
	silent(t, b.Write("src/app.py", "LIMIT = 4\n"))
	silent(t, before(b, "git stash")) // the changes are its own
}

func TestOperatorsLaterEditIsNotTheSessions(t *testing.T) {
	a, b := pair(t, "")
	a.Write("src/app.py", "LIMIT = 2\n")
	time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(1050 * time.Millisecond))) // git keeps whole seconds
	a.Git(a.Project, "commit", "-qam", "limit")
	testkit.WriteFiles(t, a.Project, map[string]string{"src/app.py": "by hand\n"})
	silent(t, before(b, "git stash"))
	told(t, b.Write("src/app.py", "LIMIT = 3\n"))
}

func TestActsThatTakeChanges(t *testing.T) {
	a, b := pair(t, "")
	a.Write("src/app.py", "LIMIT = 2\n")
	a.Write("notes/new.md", "x\n")
	b.Write("README.md", "b\n")
	for _, command := range []string{
		"git commit README.md -m mine", "git add README.md && git commit -m mine", "git checkout README.md", "git stash list", "git stash push README.md",
		"git clean -n", "git clean -fd src", "git reset", "git checkout -b other", "rm -rf tests", "black .", "vercel ls --prod", "git push --dry-run", "git push --tags",
		"git push origin --delete old", "git push origin other",
	} {
		t.Log(command)
		silent(t, before(b, command))
	}
	for command, files := range map[string]string{
		"git stash":                     "take away: src/app.py.",
		"git stash -u":                  "take away: notes/new.md, src/app.py.",
		"git reset --hard":              "destroy: src/app.py.",
		"git clean -fd":                 "destroy: notes/new.md.",
		"cd src && git checkout -- .":   "destroy: src/app.py.",
		"git commit -am all":            "carry off: src/app.py.",
		"git add -A && git commit -m x": "carry off: notes/new.md, src/app.py.",
		"npm publish":                   "carry off: notes/new.md, src/app.py.",
		"vercel --prod":                 "carry off: notes/new.md, src/app.py.",
		"rm -rf notes":                  "destroy: notes/new.md.",
	} {
		t.Log(command)
		held(t, before(b, command), files)
		silent(t, before(b, command))
	}
	a.Git(a.Project, "add", "notes")
	held(t, before(b, "git commit -m staged"), "carry off: notes/new.md.")
	a.Write("notes/more.md", "x\n")
	a.Git(a.Project, "add", "notes")
	silent(t, before(b, "git commit -m staged"))
}

func TestOtherWorkTreesAndClones(t *testing.T) {
	a, b := pair(t, "")
	a.Git(a.Project, "checkout", "-qb", "feat/x")
	a.Git(a.Project, "worktree", "add", "-qb", "feat/y", a.Project+"-tree")
	a.Git(a.Dir, "clone", "-q", a.Project, a.Project+"-clone")
	a.Write("src/app.py", "LIMIT = 2\n")
	a.Write(".env.local", "A=1\n")

	other := a.Start(a.Project + "-tree")
	silent(t, other.Write(".env.local", "A=2\n"))
	told(t, other.Write("src/app.py", "LIMIT = 3\n"), "on feat/x", "conflict at merge")
	silent(t, other.Write("src/app.py", "LIMIT = 4\n"))
	silent(t, before(other, "git commit -am y && git push origin HEAD"))
	told(t, before(other, "git push origin HEAD:feat/x"), "still writing the branch feat/x")
	silent(t, before(other, "git push origin feat/x"))
	other.End()

	clone := a.Start(a.Project + "-clone")
	told(t, clone.Write("README.md", "c\n"), "also working on the branch feat/x")
	told(t, clone.Write("src/app.py", "LIMIT = 5\n"), "on this same branch")
	wantTopics(clone, "branch", "file")
	clone.End()

	stranger := a.Start(a.Repo(nil))
	stranger.Git(stranger.Project, "checkout", "-qb", "feat/x")
	silent(t, stranger.Write("src/app.py", "LIMIT = 6\n"))

	told(t, b.Write(".env.local", "A=3\n"), "git does not keep")
	silent(t, b.Write(".env.local", "A=4\n"))
	a.Write("../memory.md", "a\n")
	told(t, stranger.Write("../memory.md", "b\n"), filepath.Join(a.Dir, "memory.md"))
}

func TestWhoIsNotAnotherLiveSession(t *testing.T) {
	a, b := pair(t, "")
	helper := testkit.Call("Write", testkit.Fields{"file_path": filepath.Join(a.Project, "src/app.py"), "content": "x"})
	a.Write("src/app.py", "LIMIT = 2\n")
	silent(t, a.Send("PreToolUse", helper, testkit.Fields{"agent_id": "h1", "agent_type": "general-purpose"}))

	write := func(id, file string, pid int, now time.Time) hook.Answer {
		return hook.Handle(a.Home, &launcher.Event{
			Kind: launcher.Before, Launcher: claude.Name, Native: "PreToolUse", Session: id, Cwd: a.Project, PID: pid,
			Call: launcher.Call{ID: "c", Tool: "Write", Class: launcher.Write, Edits: []launcher.Edit{{Path: filepath.Join(a.Project, file)}}},
		}, now)
	}
	if late := write("late", "src/app.py", os.Getpid(), time.Now().Add(3*time.Hour)); late.Refuse != "" {
		t.Fatalf("held for a session that has long been idle: %s", late.Refuse)
	}
	a.Unstarted(a.Project, "late").End()

	pid, die := run(t, a.Project, "cat")
	write("doomed", "one.py", pid, time.Now())
	write("doomed", "two.py", pid, time.Now())
	testkit.WriteFiles(t, a.Project, map[string]string{"one.py": "x", "two.py": "x"})
	held(t, b.Write("one.py", "y"))
	die()
	silent(t, b.Write("two.py", "y"))

	pid, _ = run(t, a.Project, "cat")
	a.Write("three.py", "x")
	before(a, "claude -p 'Do your part'")
	if nested := write("nested", "three.py", pid, time.Now()); nested.Refuse != "" {
		t.Fatalf("held for the session that started it: %s", nested.Refuse)
	}
	a.Unstarted(a.Project, "nested").End()

	cleared := a.Unstarted(a.Project, "cleared") // before the earlier session's end is heard of
	cleared.Send("SessionStart", testkit.Fields{"source": "clear"})
	silent(t, cleared.Write("three.py", "y"))

	a.End()
	silent(t, b.Write("src/app.py", "LIMIT = 3\n"))
}

func TestStrict(t *testing.T) {
	a, b := pair(t, "[overlap]\nstrict = true\n")
	a.Git(a.Project, "checkout", "-qb", "feat/x")
	a.Write("src/app.py", "LIMIT = 2\n")
	for i := range 8 { // more than are named
		crowd := a.Start(a.Project)
		crowd.Write("m"+strconv.Itoa(i), "x")
		crowd.Write("m"+strconv.Itoa(i), "x")
	}
	held(t, b.Write("README.md", "b\n"), "branch feat/x")
	silent(t, b.Write("README.md", "b\n"))
	held(t, before(b, "git push"), "still writing")
	silent(t, before(b, "git push"))
}

func TestSwitchedOff(t *testing.T) {
	a, b := pair(t, "[overlap]\nwork = false\njobs = false\n")
	a.Write("src/app.py", "LIMIT = 2\n")
	silent(t, b.Write("src/app.py", "LIMIT = 3\n"))
	a.Send("PreToolUse", testkit.Call("Bash", testkit.Fields{"command": "bin/pytest"}))
	run(t, a.Project, "bin/pytest")
	silent(t, before(b, "bin/pytest"))
}

func TestDamagedIndexHoldsNothing(t *testing.T) {
	a, b := pair(t, "")
	a.Write("src/app.py", "LIMIT = 2\n")
	shards, _ := filepath.Glob(a.Home.Path("overlap-1", "*"))
	for _, shard := range shards {
		text, _ := os.ReadFile(shard)
		testkit.Must(t, os.WriteFile(shard, text[:max(0, len(text)-1)], 0o600))
	}
	silent(t, b.Write("src/app.py", "LIMIT = 3\n"))
	held(t, a.Write("src/app.py", "LIMIT = 4\n")) // what follows a torn line is whole
}

func TestForegroundJob(t *testing.T) {
	a, b := pair(t, "")
	a.Prompt("Run the tests")
	call := testkit.Call("Bash", testkit.Fields{"command": "bin/pytest -q tests --api-key hunter2"})
	a.Send("PreToolUse", call)
	a.Finish(call, 0, "")
	a.Send("PreToolUse", call)                                            // under the same id, as Gemini would
	silent(t, before(a.Start(a.Project), "bin/pytest tests --api-key x")) // asked for, but no process of it is alive

	_, end := run(t, a.Project, "bin/pytest", "-q", "tests", "--api-key", "hunter2")
	c := a.Start(a.Project)
	silent(t, before(b, "bin/pytest src --api-key x"))
	silent(t, before(b, "cd src && ../bin/pytest tests --api-key x"))
	held(t, before(b, "./bin/pytest tests -x --api-key=other 2>&1 | tail -5"), "same job", "I have not started a second copy")
	silent(t, before(b, "./bin/pytest tests -x --api-key=other 2>&1 | tail -5"))

	a.Bailiff(a.Project, "status").Want(0).Says("Live sessions", "claude-code "+a.ID[:13], " on main", "asked: Run the tests", ": pytest -q tests --api-key\n")
	status := a.Bailiff(a.Project, "status", "--json").Want(0).Stdout
	if jobs := gjson.Get(status, `live.#(session=="`+a.SessionID().String()+`").jobs.#`).Int(); jobs != 1 || strings.Contains(status, "hunter2") {
		t.Fatal(status)
	}
	a.Finish(call, 0, "")
	silent(t, before(c, "bin/pytest tests --api-key x")) // that process is no longer the call's
	end()
}

func TestDetachedJob(t *testing.T) {
	a, b := pair(t, "")
	before(a, "nohup ./serve.sh --live > /dev/null 2>&1 &")
	_, end := run(t, a.Project, "./serve.sh", "--live")
	a.End()
	held(t, before(b, "bash serve.sh --live"), "serve.sh --live")
	end()
	silent(t, before(a.Start(a.Project), "./serve.sh --live &"))
}

func TestTidyLeavesOnlyWhatIsNeeded(t *testing.T) {
	a, b := pair(t, "")
	for i := range 6 {
		a.Write("src/app.py", strconv.Itoa(i))
		b.Write("b"+strconv.Itoa(i), "x")
	}
	b.End()
	lines := func() (n int) {
		a.Bailiff(a.Project, "sync").Want(0)
		shards, _ := filepath.Glob(a.Home.Path("overlap-1", "*"))
		for _, shard := range shards {
			text, _ := os.ReadFile(shard)
			n += strings.Count(string(text), "\n")
		}
		return n
	}
	if n := lines(); n != 2 {
		t.Fatalf("%d marks, want one session's presence and its file", n)
	}
	held(t, a.Start(a.Project).Write("src/app.py", "y"))
	a.End()
	if lines() != 0 {
		t.Fatal("marks outlive their sessions")
	}
	a.Send("SessionStart", testkit.Fields{"source": "resume"})
	held(t, before(a.Start(a.Project), "git stash"), "src/app.py")
}
