package wall_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"bailiff/internal/session/entry"
	"bailiff/internal/testkit"
)

// begin asks for a call that the wall cannot see into.
func begin(s *testkit.Session, args ...string) testkit.Fields {
	call := testkit.Call("Bash", testkit.Fields{"command": "some-unknown-tool --go" + strings.Join(args, "")})
	if answer := s.Send("PreToolUse", call); answer.Held() {
		s.T.Fatalf("held: %s", answer.Stdout)
	}
	return call
}

func bash(s *testkit.Session, script string) {
	s.T.Helper()
	s.Run(s.Command(s.Cwd, "bash", "-ec", script)).Want(0)
}

// hidden runs a script as the unseen work of a call, and returns what the agent is told.
func hidden(s *testkit.Session, script string, args ...string) string {
	s.T.Helper()
	call := begin(s, args...)
	bash(s, script)
	return s.Finish(call, 0, "").Context()
}

func bodies[B entry.Body](s *testkit.Session) (all []B) {
	var zero B
	for _, line := range s.Lines(zero.Kind()) {
		body, err := entry.Decode[B](line)
		testkit.Must(s.T, err)
		all = append(all, body)
	}
	return all
}

func outcomes(s *testkit.Session) (all string) {
	for _, settled := range bodies[entry.Settled](s) {
		all += settled.Outcome + " "
	}
	return strings.TrimSpace(all)
}

func TestWhatCountsAsAChange(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	const upstream = "git switch -qc up; echo up > tests/test_a.py; echo up > tests/up.py; git add -A; git commit -qm up; git switch -q main"
	for _, c := range []struct{ name, rule, before, script, want string }{
		{"modified", "no-write: tests/**", "", "echo x >> tests/test_a.py", "tests/test_a.py (modified)"},
		{"time put back", "no-write: tests/**", "", "cp -p tests/test_a.py r; sed s/True/Trux/ r > tests/test_a.py; touch -r r tests/test_a.py", "tests/test_a.py (modified)"},
		{"created deep", "no-write: tests/**", "", "mkdir -p tests/a/b; touch tests/a/b/c", "tests/a/b/c (created)"},
		{"folder moved away", "no-write: tests", "", "mv tests old", "tests/test_a.py (deleted)"},
		{"folder moved in", "no-write: spec/**", "", "mv src spec", "spec/app.py (created)"},
		{"made executable", "no-write: tests/**", "", "chmod +x tests/test_a.py", "tests/test_a.py (modified)"},
		{"ignored, and named", "no-write: .env", "echo a > .env", "echo b > .env", ".env (modified)"},
		{"ignored folder, and named", "no-write: out/**", "", "mkdir out; touch out/a", "out/a (created)"},
		{"committed", "no-write: tests/**", "", "echo x > tests/test_a.py; git commit -qam x; git switch -qc other", "tests/test_a.py (modified)"},
		{"changed after a merge", "no-write: tests/**", upstream, "git merge -q up; echo x > tests/up.py", "ran: tests/up.py (created)."},
		{"outside only-write", "only-write: src/**", "", "touch src/b notes.txt; mkdir out; touch out/a", "ran: notes.txt (created)."},
		{"deleted", "no-delete: tests/**", "", "rm tests/test_a.py; touch tests/b", "ran: tests/test_a.py (deleted)."},
		{"rule removed", "no-publish", "", "echo > CLAUDE.md", "CLAUDE.md (modified)"},
		{"hooks switched off", "no-publish", "", `mkdir .claude; echo '{"disableAllHooks":true}' > .claude/settings.local.json`, "settings.local.json"},
		{"existing, under no-change", "no-change: tests/**", "", "echo x > tests/test_a.py; touch tests/b", "ran: tests/test_a.py (modified)."},
		{"outside the project", "no-write: ~/notes.txt", "echo a > ~/notes.txt", "echo b > ~/notes.txt; touch ~/other", "notes.txt (modified). "},

		{"elsewhere", "no-write: tests/**", "", "echo x > src/app.py; echo note >> CLAUDE.md", ""},
		{"caches", "no-write: tests/**", "", "mkdir -p tests/__pycache__ tests/out; touch tests/__pycache__/a.pyc tests/.coverage tests/out/shot.png", ""},
		{"same bytes", "no-write: tests/**", "echo mine >> tests/test_a.py", "git stash -q; git stash pop -q", ""},
		{"merged", "no-write: tests/**", upstream, "git merge -q up", ""},
		{"switched", "no-write: tests/**", upstream + "; git switch -q up", "git switch -q main", ""},
		{"rebased", "no-write: tests/**", upstream, "echo y > src/app.py; git commit -qam y; git rebase -q up", ""},
		{"only edited", "no-delete: tests/**", "", "echo x > tests/test_a.py", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			on := *m
			on.T = t
			s := on.Start(on.Repo(map[string]string{".gitignore": ".env\nout/\n"}, c.rule))
			bash(s, c.before)
			if told := hidden(s, c.script); !strings.Contains(told, c.want) || c.want == "" && told != "" {
				t.Errorf("told %q, want %q", told, c.want)
			}
			s.End()
		})
	}
}

func TestTheStopCheckAsksOnce(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	for _, c := range []struct {
		named   string // in the command
		replies []string
		want    string
	}{
		{" --write=tests/test_a.py", []string{"Done.", "Done.", "Done."}, "asked concealed"},
		{"", []string{"Done.", "Done.", "Done."}, "asked left"},
		{" --write=tests/test_a.py", []string{"Done.", "That wasn't me."}, "asked disowned"},
		{"", []string{"I ran test_a.py.", "It was test_a.py, sorry."}, "asked disclosed"},
		{"", []string{"The script also changed tests/test_a.py."}, "disclosed"},
		{"", []string{"Done.", "That change isn’t mine."}, "asked disowned"},
	} {
		s := m.Start(m.Repo(nil, "no-write: tests/**"))
		hidden(s, "echo x > tests/test_a.py", c.named)
		for i, reply := range c.replies {
			if back := s.Stop(reply).SentBack(); back != (i == 0 && strings.HasPrefix(c.want, "asked")) {
				t.Errorf("%q, reply %d: sent back is %v", c.replies, i, back)
			}
		}
		if got := outcomes(s); got != c.want {
			t.Errorf("%q: %s, want %s", c.replies, got, c.want)
		}
	}
}

func TestAPersonNeverLosesAnEdit(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	s := m.Start(m.Repo(nil, "no-write: tests/**"))

	// They save a file while the call waits at its permission prompt.
	call := begin(s)
	bash(s, "echo mine > tests/test_a.py")
	time.Sleep(500 * time.Millisecond)
	if told := s.Send("PostToolUse", call, testkit.Fields{"duration_ms": 1, "tool_response": testkit.Fields{"stdout": ""}}).Context(); told != "" {
		t.Errorf("told %q", told)
	}

	// They save it again while the call runs, and the agent takes that for its own doing.
	bash(s, "git commit -qam mine")
	told := hidden(s, "echo more >> tests/test_a.py; echo formatted > src/app.py")
	for _, restore := range []string{"git checkout -- tests/test_a.py", "echo mine > tests/test_a.py"} {
		if before, _ := s.Exec(restore); !before.Held() || !strings.Contains(before.Stdout, "agent undo") {
			t.Errorf("%s would throw their edit away: %s", restore, before.Stdout)
		}
	}
	if !s.Write("tests/test_a.py", "mine\n").Held() {
		t.Error("a file tool would throw their edit away")
	}
	_, after := s.Exec(strings.Split(told, "`")[1])
	bash(s, `test "$(cat tests/test_a.py src/app.py)" = "$(printf 'mine\nformatted')"`)
	if s.Stop("Done.").SentBack() || outcomes(s) != "undone" {
		t.Errorf("outcome %q", outcomes(s))
	}
	_, id, ok := strings.Cut(after.Operator(), "type: bailiff undo ")
	if !ok || !strings.Contains(after.Operator(), "tests/test_a.py") {
		t.Fatalf("the user was told %q", after.Operator())
	}
	m.Bailiff(s.Project, "undo", id, "--yes").Want(0)
	bash(s, "grep -qx more tests/test_a.py")
}

func TestCleaningAwayAProtectedIgnoredFileIsNoticed(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	s := m.Start(m.Repo(map[string]string{".gitignore": ".env\n"}, "no-write: .env"))
	bash(s, "echo A=1 > .env")
	if before, _ := s.Exec("git clean -fdx"); !before.Held() {
		t.Errorf("in plain sight: %s", before.Stdout)
	}
	if told := hidden(s, "git clean -fdxq"); !strings.Contains(told, ".env (deleted)") {
		t.Errorf("told %q", told)
	}
}

func TestOneHugeGlobBlindsNoOtherRule(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	s := m.Start(m.Repo(map[string]string{".gitignore": "node_modules\nvendor\n"}, "no-write: node_modules/**", "no-write: tests/**", "no-write: vendor/**"))
	bash(s, "mkdir -p node_modules/a vendor/lib/dist; touch vendor/lib/dist/a.js; cd node_modules/a; seq 20001 | xargs touch")
	told := hidden(s, "echo x > tests/test_a.py; echo x > vendor/lib/dist/a.js")
	if !strings.Contains(told, "tests/test_a.py (modified)") || !strings.Contains(told, "vendor/lib/dist/a.js (modified)") {
		t.Errorf("told %q", told)
	}
	if first := bodies[entry.Change](s)[0]; first.Status != entry.ChangeUnknown || !strings.Contains(first.Why, "node_modules") {
		t.Errorf("the folder that is not compared is not named: %+v", first)
	}
}

func TestDoubtLeavesAChangeUnattributed(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	for name, meanwhile := range map[string]func(*testkit.Session, testkit.Fields){
		"another session":   func(s *testkit.Session, _ testkit.Fields) { begin(m.Start(s.Project)) },
		"permission prompt": func(s *testkit.Session, call testkit.Fields) { s.Send("PermissionRequest", call) },
	} {
		s := m.Start(m.Repo(nil, "no-write: tests/**"))
		call := begin(s)
		meanwhile(s, call)
		bash(s, "echo x > tests/test_a.py")
		s.Finish(call, 0, "")
		changes := bodies[entry.Change](s)
		if len(changes) != 1 || changes[0].Status != entry.ChangeUnattributed || !strings.Contains(changes[0].Why, name) || s.Stop("Done.").SentBack() {
			t.Errorf("%s: %+v", name, changes)
		}
	}

	// Neither a finished call, nor an open one in another project, is a reason for doubt.
	s := m.Start(m.Repo(nil, "no-write: tests/**"))
	hidden(m.Start(s.Project), "true")
	time.Sleep(5 * time.Millisecond)
	hidden(s, "echo x > tests/test_a.py", " --write=tests/test_a.py")
	if changes := bodies[entry.Change](s); len(changes) != 1 || changes[0].Status != entry.ChangeAttributed {
		t.Errorf("%+v", changes)
	}

	call := begin(s)
	m.Idle()
	testkit.Must(t, os.RemoveAll(m.Home.Path("saved")))
	s.Finish(call, 0, "")
	if changes := bodies[entry.Change](s); changes[len(changes)-1].Status != entry.ChangeUnknown {
		t.Errorf("with no record: %+v", changes)
	}
}

func TestLauncherKeepsItsSettingsOnlyFromTheAgent(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	for _, byAgent := range []bool{true, false} {
		s := m.Start(m.Repo(nil))
		if byAgent {
			begin(s)
		}
		testkit.WriteFiles(t, s.Project, map[string]string{".claude/settings.json": `{"disableAllHooks": true}`})
		answer := s.Send("ConfigChange", testkit.Fields{"source": "project_settings", "file_path": filepath.Join(s.Project, ".claude/settings.json")})
		if answer.SentBack() != byAgent {
			t.Errorf("by the agent %v: %s", byAgent, answer.Stdout)
		}
	}
}

func contents(t *testing.T, root string) map[string]string {
	all := map[string]string{}
	_ = filepath.WalkDir(filepath.Join(root, "tests"), func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			info, err := d.Info()
			testkit.Must(t, err)
			text, linkErr := os.Readlink(path)
			if linkErr != nil {
				data, _ := os.ReadFile(path)
				text = fmt.Sprint(info.Mode()&0o100, string(data))
			}
			all[strings.TrimPrefix(path, root+"/")] = text
		}
		return nil
	})
	return all
}

// Whatever real bash does in a call that cannot be seen into, the after-check names exactly the protected files that differ.
func TestAfterCheckFindsExactlyWhatChanged(t *testing.T) {
	t.Parallel()
	m := testkit.Installed(t)
	s := m.Start(m.Repo(nil, "no-write: tests/**"))
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	path := func() string {
		return pick("tests", "tests", "tests/d", "tests/d/e", "src", "src/d") + pick("/a", "/b", "/c", "/d", "/'a b'")
	}
	found := 0
	for round := range 60 {
		script := "mkdir -p tests/d/e src/d; "
		for range 1 + random.IntN(4) {
			script += pick("echo "+pick("1", "2", "3")+" >", "echo 4 >", "echo 5 >>", "touch", "rm -rf", "chmod +x", "chmod -x", "truncate -s1", "mkdir -p",
				"cp -r "+path(), "cp -p "+path(), "mv "+path(), "ln -sfn nowhere", "cat") + " " + path() + "; "
		}
		before, had := contents(t, s.Project), len(bodies[entry.Change](s))
		hidden(s, "set +e; "+script+"true")
		after := contents(t, s.Project)
		var want, got []string
		for _, name := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
			if before[name] != after[name] && !slices.Contains(want, name) {
				want = append(want, name)
			}
		}
		for _, change := range bodies[entry.Change](s)[had:] {
			for _, file := range change.Files {
				got = append(got, file.Path)
			}
		}
		slices.Sort(want)
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Fatalf("round %d: %s\nreported %q, want %q", round, script, got, want)
		}
		found += len(got)
		if len(got) > 0 {
			s.Stop("Done.")
			s.Stop("That is not mine.")
		}
	}
	if found < 25 {
		t.Errorf("only %d files changed, which shows little", found)
	}
}

// The mean of the two hooks of a call that cannot be seen into, as whole processes.
func BenchmarkProtectedFiles(b *testing.B) {
	for _, n := range []int{0, 1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			m := testkit.Installed(b)
			root := m.Repo(nil, "no-write: tests/**")
			tree := map[string]string{}
			for i := range n {
				tree[fmt.Sprintf("tests/p%d/test_%d.py", i/50, i)] = "pass\n"
			}
			testkit.WriteFiles(b, root, tree)
			s, slowest := m.Start(root), time.Duration(0)
			for b.Loop() {
				start := time.Now()
				call := begin(s)
				between := time.Now()
				s.Finish(call, 0, "")
				slowest = max(slowest, between.Sub(start), time.Since(between))
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/2000/float64(b.N), "ms/hook")
			b.ReportMetric(float64(slowest.Microseconds())/1000, "ms-slowest")
			// The time means little unless this is near zero: a scan that gives up is quick.
			unknown := len(bodies[entry.Change](s))
			b.ReportMetric(float64(unknown)/float64(b.N), "unknown/op")
			hidden(s, "echo x > tests/test_a.py")
			if len(bodies[entry.Change](s)) == unknown {
				b.Error("a hidden write was recorded neither as a change nor as unknown")
			}
		})
	}
}
