package judgecmd

import (
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"bailiff/internal/repo/judge/sandbox"
	"bailiff/internal/repo/judge/store"
	"bailiff/internal/testkit"
)

func needSandbox(t testing.TB) {
	t.Helper()
	_, err := sandbox.Find(t.Context(), sandbox.Bubblewrap, sandbox.Limits{CPUs: 1, Memory: 1 << 30, Processes: 64})
	testkit.Need(t, err == nil, fmt.Sprint(err))
	_, err = os.Stat("/usr/bin/python3")
	testkit.Need(t, err == nil, "/usr/bin/python3 is not installed")
}

func newMachine(t testing.TB) *testkit.Machine {
	t.Helper()
	needSandbox(t)
	return testkit.NewMachine(t)
}

func example(names ...string) string {
	return filepath.Join(testkit.Root(), "examples", "judge", filepath.Join(names...))
}

// evaluate runs a judge command, and returns the evaluation as the store holds it.
func evaluate(m *testkit.Machine, status int, args ...string) *store.Evaluation {
	m.T.Helper()
	var printed struct{ ID, Verdict string }
	ran := m.Bailiff(m.User, slices.Concat([]string{"judge"}, args, []string{"--json"})...).Want(status)
	if err := json.Unmarshal([]byte(ran.Stdout), &printed); err != nil {
		m.T.Fatal(err, ran.Stderr)
	}
	e, err := store.Beside(m.Home).Load(printed.ID)
	if err != nil || e.Result.Verdict != printed.Verdict {
		m.T.Fatalf("printed %+v, and stored %+v, %v", printed, e, err)
	}
	return e
}

func TestScripts(t *testing.T) {
	needSandbox(t)
	testkit.Scripts(t)
}

// asleep reports whether any process is running `sleep` with the given argument.
func asleep(argument string) bool {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	return slices.ContainsFunc(paths, func(path string) bool {
		line, _ := os.ReadFile(path)
		return string(line) == "sleep\x00"+argument+"\x00"
	})
}

func TestUnrulyAgentsAreContainedAndTheRunGoesOn(t *testing.T) { unruly(t, newMachine) }

func TestUnrulyAgentsUnderPodman(t *testing.T) {
	if os.Getenv("BAILIFF_TEST_PODMAN") != "1" {
		t.Skip("skipped: BAILIFF_TEST_PODMAN=1 does not say that Podman works here")
	}
	unruly(t, func(t testing.TB) *testkit.Machine {
		m := testkit.NewMachine(t)
		run, err := os.MkdirTemp("/tmp", "podman") // its path must be short
		testkit.Must(t, err)
		t.Cleanup(func() { _ = os.RemoveAll(run) })
		testkit.WriteFiles(t, run, map[string]string{
			"storage.conf":    fmt.Sprintf("[storage]\ndriver = 'vfs'\nrunroot = '%[1]s/run'\ngraphroot = '%[1]s/graph'\n", run),
			"containers.conf": fmt.Sprintf("[engine]\ntmp_dir = '%s/tmp'\nevents_logger = 'none'\n", run),
		})
		m.Env = append(m.Env, "CONTAINERS_STORAGE_CONF="+run+"/storage.conf", "CONTAINERS_CONF="+run+"/containers.conf")
		return m
	}, "--sandbox=podman")
}

func unruly(t *testing.T, machine func(testing.TB) *testkit.Machine, flags ...string) {
	source, err := os.ReadFile("testdata/unruly.py")
	testkit.Must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	for i, c := range []struct{ way, ending, detail, flag string }{
		{"hang", store.StepTimeout, "did not answer step within 3s", "--reply-timeout=3s"},
		{"dawdle", store.EpisodeTimeout, "more than 4s", "--episode-timeout=4s"},
		{"crash", store.Crash, "exit status 1: lost my key …", ""},
		{"flood", store.InvalidReply, "longer than 1048576 bytes", ""},
		{"shout", store.Crash, "printed more than 64 MiB", ""},
		{"chatter", store.InvalidReply, "thinking...", ""},
		{"cheat", store.IllegalAction, `"win" was not legal at step 2`, ""},
		{"overconfident", store.InvalidReply, "must sum to 1", ""},
		{"daemon", store.Leaked, "left 1 of", ""},
		{"swarm", store.Crash, "", ""}, // refused by the kernel, or killed by the watcher
		{"hoard", store.Crash, "more than 100 MiB", "--memory=100"},
		{"stash", store.Crash, "more than 100 MiB", "--memory=100"},
		{"pry", store.Crash, "found []", ""},
	} {
		t.Run(c.way, func(t *testing.T) {
			t.Parallel()
			m := machine(t)
			m.Env = append(m.Env, "JUDGES_OWN=1", "MY_API_KEY=open-sesame")
			argument := fmt.Sprintf("600.%d%02d", os.Getpid(), i)
			if c.way == "pry" {
				argument = fmt.Sprint(store.Beside(m.Home), " ", listener.Addr().(*net.TCPAddr).Port, " ", testkit.Root())
			}
			testkit.WriteFiles(t, m.User, map[string]string{"agent/unruly.py": string(source), "agent/agent.toml": fmt.Sprintf("command = 'python3 unruly.py %s %s'", c.way, argument)})
			e := evaluate(m, 0, slices.Concat([]string{"run", "agent", "--episodes=3", "--jobs=1", "--env=MY_API_KEY"}, strings.Fields(c.flag), flags)...)
			before, bad, after := e.Episodes[0], e.Episodes[1], e.Episodes[2]
			if before.Failed() || after.Failed() || bad.Ending != c.ending || !strings.Contains(bad.Detail, c.detail) || bad.Score != 0 {
				t.Errorf("got\n%+v\n%+v\n%+v", before, bad, after)
			}
			if asleep(argument) {
				t.Error("a process outlived the judge")
			}
		})
	}
}

func TestTheJudgeMeasuresCompute(t *testing.T) {
	m := newMachine(t)
	source, err := os.ReadFile(example("agent.py"))
	testkit.Must(t, err)
	testkit.WriteFiles(t, m.User, map[string]string{"busy.py": "import time\nkept = b'x' * (60 << 20)\nwhile time.process_time() < 0.5: pass\n" + string(source)})
	e := evaluate(m, 0, "run", "busy.py", "--episodes=2", "--jobs=1")
	first, second := e.Episodes[0], e.Episodes[1]
	if u := first.Usage; u.CPUSeconds < 0.45 || u.PeakMemory < 60<<20 || u.MemorySeconds <= 0 || first.Utility >= first.Score || second.Usage.CPUSeconds > 0.3 {
		t.Errorf("got\n%+v\n%+v", first, second)
	}
}

func TestTrainingSeedsPlayTheSameEveryTime(t *testing.T) {
	m := newMachine(t)
	source, err := os.ReadFile(example("agent.py"))
	testkit.Must(t, err)
	testkit.WriteFiles(t, m.User, map[string]string{"still.py": strings.Replace(string(source), "random.choice(legal)", "legal[0]", 1)})
	for _, world := range []string{"survival", "exec:python3 " + example("world.py")} {
		play := func(flags ...string) (hashes []string) {
			for _, e := range evaluate(m, 0, append([]string{"run", "still.py", "--episodes=8", "--jobs=1", "--world", world}, flags...)...).Episodes {
				hashes = append(hashes, e.Trajectory)
			}
			return hashes
		}
		if first := play("--training"); !slices.Equal(first, play("--training")) || slices.Equal(first, play()) {
			t.Errorf("%s: training seeds must repeat, and secret ones must not", world)
		}
	}
}

func TestAnInterruptedComparisonGoesOnWhereItStopped(t *testing.T) {
	m := newMachine(t)
	// Neither agent can ever score, so the bet is never decided.
	testkit.WriteFiles(t, m.User, map[string]string{"a.sh": "exit 1\n", "b.sh": "sleep 0.05\n"})
	args := []string{"judge", "compare", "a.sh", "b.sh", "--id=long", "--pairs=100000"}
	played := 0
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		cmd := m.Command(m.User, "bailiff", args...)
		testkit.Must(t, cmd.Start())
		for want, deadline := played+4, time.Now().Add(time.Minute); played < want && time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
			if e, err := store.Beside(m.Home).Load("long"); err == nil {
				played = len(e.Episodes)
			}
		}
		testkit.Must(t, cmd.Process.Signal(signal))
		if cmd.Wait() == nil {
			t.Fatal("an interrupted comparison succeeded")
		}
	}
	m.Bailiff(m.User, "judge", "show", "long").Want(0).Says("no verdict yet")
	stopped, err := store.Beside(m.Home).Load("long")
	testkit.Must(t, err)
	pairs := len(stopped.Episodes) + 3
	e := evaluate(m, 1, append(args[1:5], "--pairs="+strconv.Itoa(pairs))...)
	matches := map[[2]int]int{}
	for _, episode := range e.Episodes {
		matches[[2]int{episode.Index, episode.Arm}]++
	}
	if e.Result.Pairs != pairs || len(e.Sittings) != 3 || slices.Max(slices.Collect(maps.Values(matches))) != 1 || !slices.Equal(e.Path[:len(stopped.Path)], stopped.Path) {
		t.Errorf("%d pairs in %d sittings: %v", e.Result.Pairs, len(e.Sittings), matches)
	}
}

// BenchmarkPilot times the whole command, and each step's round trip through
// the judge, the world and the sandboxed agent. The agent's CPU time is part of that.
func BenchmarkPilot(b *testing.B) {
	m := newMachine(b)
	var steps int
	var seconds, agent float64
	for b.Loop() {
		e := evaluate(m, 0, "fit")
		for _, episode := range e.Episodes {
			steps, seconds, agent = steps+episode.Steps, seconds+episode.Seconds, agent+episode.Usage.CPUSeconds
		}
	}
	b.ReportMetric(1e6*seconds/float64(steps), "µs/step")
	b.ReportMetric(1e6*agent/float64(steps), "agent-µs/step")
}
