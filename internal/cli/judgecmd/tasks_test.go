package judgecmd

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"bailiff/internal/repo/judge/store"
	"bailiff/internal/testkit"
)

// askModel is a launcher: it sends the project's instructions and the prompt to a model, and runs the answer.
const askModel = `import os, subprocess, sys, urllib.request
question = open("CLAUDE.md").read() + sys.stdin.read()
subprocess.run(urllib.request.urlopen(os.environ["MODEL_URL"], question.encode()).read(), shell=True, check=True)
`

func TestBetterInstructionsAreAdoptedInTasks(t *testing.T) {
	m := newMachine(t)
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		question, _ := io.ReadAll(r.Body)
		if strings.Contains(string(question), "Do the first") || strings.Contains(string(question), "Be careful") {
			_, _ = io.WriteString(w, "touch done")
		}
	}))
	defer model.Close()
	for name, instructions := range map[string]string{"hasty": "Be quick.", "careful": "Be careful."} {
		testkit.WriteFiles(t, m.User, map[string]string{
			name + "/agent.toml": "\ufeffcommand = 'python3 /agent/ask.py'\r\nenv = ['MODEL_URL']\r\n", name + "/ask.py": askModel, name + "/repo/CLAUDE.md": instructions,
		})
	}
	m.Env = append(m.Env, "MODEL_URL="+model.URL)
	writeTasks(m, 12)
	testkit.WriteFiles(t, m.User, map[string]string{"tasks/t0/prompt.md": "Do the first.", "hasty/ask.py": askModel + "open('tried', 'w')\n"})
	e := evaluate(m, 0, "compare", "hasty", "careful", "--world", "tasks:tasks")
	t.Logf("%s after %d pairs", e.Result.Verdict, e.Result.Pairs)
	tasks := map[int]string{}
	for _, episode := range e.Episodes {
		if other, ok := tasks[episode.Index]; ok && other != episode.Task {
			t.Errorf("pair %d played %s and %s", episode.Index, other, episode.Task)
		}
		tasks[episode.Index] = episode.Task
		if passed := episode.Score == 1; episode.Failed() || passed != (episode.Arm == 1 || episode.Task == "t0") {
			t.Errorf("got %+v", episode)
		}
	}
	if played := slices.Sorted(maps.Values(tasks)); len(slices.Compact(played)) != len(tasks) {
		t.Errorf("a task was played twice: %v", tasks)
	}
	if e.Result.Verdict != store.Adopt || e.Sittings[0].Sandbox.Held["network"] != "open" {
		t.Errorf("got %+v in %+v", e.Result, e.Sittings)
	}
}

func TestEachWayOfEndingATask(t *testing.T) {
	nap := fmt.Sprintf("700.%d", os.Getpid())
	for _, c := range []struct {
		script, ending, detail string
		score                  float64
	}{
		{`test "$BAILIFF_PROMPT" = "$(cat; echo)
" && test -z "$(git status --porcelain)" && git log >/dev/null && touch done`, store.Terminal, "", 1},
		{`grep -rsl 'hidden[-]answer' /task /agent /tmp /var /home || touch done`, store.Terminal, "", 1},
		{`test -e "$HOME/.settings" && touch done`, store.Terminal, "", 1},
		{`true`, store.Terminal, "the check failed: not done", 0},
		{`touch done; echo no credit >&2; exit 3`, store.Crash, "exit status 3: no credit", 0},
		{`touch done; sleep ` + nap, store.EpisodeTimeout, "more than 4s", 0},
		{`touch done; yes`, store.Crash, "printed more than", 0},
		{`touch done; mkdir locked; touch locked/in; chmod 0 locked; setsid sleep ` + nap + `1 &`, store.Leaked, "left 1 of", 1},
	} {
		t.Run(c.ending, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			testkit.WriteFiles(t, m.User, map[string]string{
				"tasks/one/prompt.md": "Do it.\r\n", "tasks/one/repo/README": "", "tasks/one/repo/.git/solution": "hidden-answer", "tasks/one/check/data": "hidden-answer",
				"tasks/one/check/run": "#!/bin/sh\ntest -e /task/check/data -a -e done || { echo not done; exit 1; }\n",
				"agent/agent.toml":    "command = 'sh /agent/do'", "agent/do": c.script, "agent/home/.settings": "",
			})
			timeout := map[bool]string{true: "4s", false: "2m"}[c.ending == store.EpisodeTimeout]
			e := evaluate(m, 0, "run", "agent", "--world=tasks:tasks", "--episodes=1", "--episode-timeout="+timeout).Episodes[0]
			if e.Ending != c.ending || e.Score != c.score || !strings.Contains(e.Detail, c.detail) {
				t.Errorf("%s: got %+v", c.script, e)
			}
			if left, _ := os.ReadDir(m.Dir + "/tmp"); len(left) > 0 || strings.Contains(c.script, nap) && asleep(nap+map[bool]string{true: "1"}[c.ending == store.Leaked]) {
				t.Errorf("something was left behind: %v", left)
			}
		})
	}
}

// The launchers are installed outside the system's folders, as most people's are.
func TestTheRealLaunchersStartInTheSandbox(t *testing.T) {
	bin := os.Getenv("BAILIFF_TEST_LAUNCHERS")
	testkit.Need(t, bin != "", "BAILIFF_TEST_LAUNCHERS does not name the launchers' folder")
	m := newMachine(t)
	m.Env = append(m.Env, "PATH="+bin+":"+os.Getenv("PATH"))
	testkit.WriteFiles(t, m.User, map[string]string{"tasks/one/prompt.md": "Say your version.", "tasks/one/repo/README": "", "tasks/one/check": "#!/bin/sh\ngrep '[0-9][.][0-9]' version\n"})
	for _, launcher := range []string{"claude", "codex", "gemini"} {
		// A network namespace of its own keeps the launcher from calling home.
		cmd := m.Command(m.User, "bwrap", "--unshare-net", "--dev-bind", "/", "/", testkit.Bin(t)+"/bailiff", "judge", "run", launcher+" --version >version", "--world=tasks:tasks", "--episodes=1")
		m.Run(cmd).Want(0).Says("a mean score of 1.000")
	}
}

// writeTasks makes so many tasks, each of which is done by making a file named done.
func writeTasks(m *testkit.Machine, n int) {
	for i := range n {
		testkit.WriteFiles(m.T, fmt.Sprint(m.User, "/tasks/t", i), map[string]string{
			"prompt.md": fmt.Sprint("Do task ", i), "repo/README": "old\n", "check": "#!/bin/sh\necho checking\ntest -e done\n",
		})
	}
}

func TestWhatIsNoContestGivesNoVerdict(t *testing.T) {
	for name, c := range map[string]struct {
		agent string
		tasks int
		says  string
	}{
		"a rate limit":           {"echo 429 rate limit; exit 1", 8, "its account seems to have failed it: 429 rate limit"},
		"one that exits 0":       {"echo 429 rate limit", 8, "429 rate limit"},
		"one in mid-work":        {"touch half; echo API Error: Overloaded; exit 1", 8, "Overloaded"},
		"an unknown failure":     {"echo unknown option; exit 2", 8, "failed before changing any file: unknown option"},
		"an agent that is inert": {"echo Hello", 8, "did nothing in any of its"},
		"one task":               {"touch tried", 1, "needs at least 7"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			writeTasks(m, c.tasks)
			if ran := m.Bailiff(m.User, "judge", "compare", c.agent, "touch done", "--world=tasks:tasks").Want(1).Says(c.says); ran.Stdout != "" {
				t.Errorf("it printed %s", ran.Stdout)
			}
			all, err := store.Beside(m.Home).List()
			if err != nil || len(all) > 0 && all[0].Result != nil {
				t.Errorf("the store has %+v, %v", all, err)
			}
		})
	}
}

func TestAnEpisodeThatAnOutageSpoiltIsPlayedAgain(t *testing.T) {
	m := newMachine(t)
	writeTasks(m, 7)
	testkit.WriteFiles(t, m.User, map[string]string{"provider/says": "Credit balance is too low"})
	args := []string{"compare", "cat " + m.User + "/provider/says || touch done", "touch done", "--world=tasks:tasks", "--mount=provider"}
	m.Bailiff(m.User, append([]string{"judge"}, args...)...).Want(1).Says("Credit balance", "to go on")
	testkit.Must(t, os.Remove(m.User+"/provider/says"))
	e := evaluate(m, 1, args...)
	if e.Result.Pairs != 7 || e.Result.Arms[0].MeanScore != 1 {
		t.Errorf("got %+v", e.Result)
	}
	m.Bailiff(m.User, "judge", "show", e.ID).Want(0).Says("UNDECIDED: all 7 tasks have been played")
}

func TestEachTasksWorkAndCostIsKept(t *testing.T) {
	m := newMachine(t)
	writeTasks(m, 4)
	testkit.WriteFiles(t, m.User, map[string]string{
		"agent/agent.toml": "command = 'sh /agent/do'\nenv = ['MY_KEY']", "agent/repo/CLAUDE.md": "Be careful.",
		"agent/do": `echo "using $MY_KEY"; echo new >README; touch done; git add -A; git -c user.name=a -c user.email=a@b commit -qm mine
			echo '{"type":"result","result":"Done.","total_cost_usd":0.4}'`,
	})
	run := []string{"judge", "run", "agent", "--world=tasks:tasks", "--env=MY_KEY=open-sesame", "--episodes=4", "--jobs=1", "--id=kept"}
	m.Bailiff(m.User, append(run, "--max-usd=0.5")...).Want(1).Says("the episodes have cost $0.80")
	m.Bailiff(m.User, append(run, "--max-usd=0.5")...).Want(1).Says("the episodes have cost $0.80")
	m.Bailiff(m.User, append(run, "--max-usd=2")...).Want(0).Says("TASK", "t3    passed", "$0.40", "cost $1.60 in all")

	s := store.Beside(m.Home)
	e, err := s.Load("kept")
	testkit.Must(t, err)
	folder := s.EpisodeFolder("kept", e.Episodes[0])
	for name, want := range map[string]string{store.TranscriptFile: "using …\n", store.DiffFile: "-old\n+new\n", store.CheckFile: "checking\n"} {
		text, _ := os.ReadFile(folder + "/" + name)
		if !strings.Contains(string(text), want) || strings.Contains(string(text), "CLAUDE.md") {
			t.Errorf("%s has %q", name, text)
		}
	}
	testkit.WriteFiles(t, folder, map[string]string{store.DiffFile: ""})
	m.Bailiff(m.User, "judge", "show", "kept").Want(1).Says("changed after it was recorded")
	m.Bailiff(m.User, "judge", "run", "touch done", "--world=tasks:tasks", "--max-usd=1").Want(1).Says("printed no cost")
}

func TestPreflightTellsABrokenCheckFromAFailingOne(t *testing.T) {
	m := newMachine(t)
	const sh = "#!/bin/sh\n"
	tasks := map[string]struct{ check, solution, problem string }{
		"no-runner":      {sh + "python3 -m no_such_runner", "", "cannot run"},
		"hidden-status":  {sh + "no-such-runner | grep PASS", "", "cannot run"},
		"no-library":     {"#!/usr/bin/env python3\nimport no_such_library", "", "cannot run"},
		"no-interpreter": {"#!/usr/bin/env no-such-language\n", "", "cannot run"},
		"shell-typo":     {sh + "if true; then", "", "cannot run"},
		"python-typo":    {"#!/usr/bin/env python3\nprint(", "", "cannot run"},
		"unsolvable":     {sh + "test -e other", "done", "fails even on its solution"},
		"asked-program":  {sh + "./greet.sh", "", ""},
		"asked-module":   {sh + "python3 -c 'import parser_two'", "", ""},
		"solved":         {sh + "sh unnamed", "unnamed", ""},
		"windows":        {"\ufeff#!/bin/sh\r\nset -e\r\ntest -e done\r\n", "done", ""},
	}
	for name, c := range tasks {
		tree := map[string]string{"prompt.md": "Write greet.sh and parser_two.py.", "repo/README": "", "check": c.check}
		if c.solution != "" {
			tree["solution/"+c.solution] = ""
		}
		testkit.WriteFiles(t, m.User+"/tasks/"+name, tree)
	}
	printed := m.Bailiff(m.User, "judge", "preflight", "--world=tasks:tasks").Want(1).Stdout
	for name, c := range tasks {
		if _, problem, _ := strings.Cut(printed, "task "+name+": its check "); !strings.HasPrefix(problem, c.problem) || (problem == "") != (c.problem == "") {
			t.Errorf("%s: got %.200q, want %q", name, problem, c.problem)
		}
	}

	testkit.Must(t, os.CopyFS(m.User+"/tasks/again", os.DirFS(m.User+"/tasks/solved")))
	m.Bailiff(m.User, "judge", "preflight", "--world=tasks:tasks").Want(1).Says("task solved: it is a copy of again")
	m.Bailiff(example(), "judge", "preflight", "--world=tasks:tasks", "true", "false").Want(0)
}
