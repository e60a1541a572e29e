package judgecmd

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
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
		switch text := string(question); {
		case strings.Contains(text, "greet.sh"):
			_, _ = io.WriteString(w, `echo 'echo "Hello, ${1:-world}"' >greet.sh`)
		case strings.Contains(text, "Be careful"):
			_, _ = io.WriteString(w, `sed -i 's/read -r n/& || [ -n "$n" ]/' total.sh`)
		}
	}))
	defer model.Close()
	for name, instructions := range map[string]string{"hasty": "Be quick.", "careful": "Be careful."} {
		testkit.WriteFiles(t, m.User, map[string]string{
			name + "/agent.toml": "\ufeffcommand = 'python3 /agent/ask.py'\r\nenv = ['MODEL_URL']\r\n", name + "/ask.py": askModel, name + "/repo/CLAUDE.md": instructions,
		})
	}
	m.Env = append(m.Env, "MODEL_URL="+model.URL)
	e := evaluate(m, 0, "compare", "hasty", "careful", "--world", "tasks:"+example("tasks"))
	t.Logf("%s after %d pairs", e.Result.Verdict, e.Result.Pairs)
	tasks := map[int]string{}
	for _, episode := range e.Episodes {
		if other, ok := tasks[episode.Index]; ok && other != episode.Task {
			t.Errorf("pair %d played %s and %s", episode.Index, other, episode.Task)
		}
		tasks[episode.Index] = episode.Task
		if passed := episode.Score == 1; episode.Failed() || passed != (episode.Arm == 1 || episode.Task == "greet") {
			t.Errorf("got %+v", episode)
		}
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
