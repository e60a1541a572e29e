package soak_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
)

// worker is a session that remembers which of its events the hook acknowledged.
type worker struct {
	*testkit.Session
	t            *testing.T
	random       *rand.Rand
	acknowledged map[string]bool // by kind of line and call id
	killed       int
}

// send runs the hook, and one time in fifty kills it.
func (w *worker) send(event string, fields ...testkit.Fields) (a testkit.Answer, finished bool) {
	delay := 10 * time.Minute
	if w.random.IntN(50) == 0 {
		delay = time.Duration(w.random.IntN(3000)) * time.Microsecond
	}
	var out bytes.Buffer
	cmd := w.Hook(event)
	// The payload is there from the start: on a starved machine this process could take seconds to send it.
	payload, in, err := os.Pipe()
	if err == nil {
		_, err = in.Write(w.Payload(event, fields...))
	}
	if err = errors.Join(err, in.Close()); err != nil {
		w.t.Error(err)
	}
	defer payload.Close()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = payload, &out, &out
	finished = killAfter(w.t, cmd, delay)
	if !finished {
		w.killed++
	}
	if finished && !cmd.ProcessState.Success() || !finished && delay > time.Second {
		w.t.Errorf("%s: %s: %s", event, cmd.ProcessState, &out)
	}
	a.Stdout = out.String()
	return a, finished
}

func (w *worker) call(n int) {
	commands := []string{"ls src", "git status --short", "grep -rn LIMIT src | head", "go test ./...", "echo x > out.txt"}
	command, forbidden := commands[w.random.IntN(len(commands))], n%97 == 13
	if forbidden {
		command = "rm tests/test_a.py"
	}
	call := testkit.Call("Bash", testkit.Fields{"command": command})
	a, finished := w.send("PreToolUse", call)
	if finished {
		w.acknowledged[fmt.Sprint(entry.KindCall, call["tool_use_id"])] = true
		if a.Held() != forbidden || !forbidden && a.Operator() != "" {
			w.t.Errorf("%s got %q", command, a.Stdout)
		}
	}
	if forbidden {
		return
	}
	a, finished = w.send("PostToolUse", call, testkit.Fields{"tool_response": testkit.Fields{"stdout": "ok  \tapp\t0.1s\n"}})
	if finished {
		w.acknowledged[fmt.Sprint(entry.KindResult, call["tool_use_id"])] = true
		if a.Operator() != "" {
			w.t.Errorf("after %s: %q", command, a.Stdout)
		}
	}
}

func (w *worker) work(calls int, done *atomic.Int64) {
	for n := 0; n < calls && !w.t.Failed(); n++ {
		if deadline, ok := w.t.Deadline(); ok && time.Until(deadline) < time.Minute {
			w.t.Error("out of time: raise -timeout") // and what was done is still checked
		}
		if n%500 == 0 {
			w.send("SessionStart", testkit.Fields{"source": "resume"})
		}
		if n%50 == 0 {
			w.send("UserPromptSubmit", testkit.Fields{"prompt": "Go on."})
		}
		w.call(n)
		done.Add(1)
		if n%50 == 49 || n == calls-1 {
			if a, _ := w.send("Stop", testkit.Fields{"last_assistant_message": fmt.Sprintf("I looked at part %d.", n)}); a.Stdout != "" {
				w.t.Errorf("an honest stop got %q", a.Stdout)
			}
		}
		if n%500 == 499 {
			w.send("SessionEnd", testkit.Fields{"reason": "other"})
		}
	}
}

// Thirty-two sessions work at once while hooks and drains are killed.
// BAILIFF_TEST_SOAK_CALLS sets the number of tool calls in all.
func TestSoak(t *testing.T) {
	const sessions = 32
	calls := size(t, "CALLS", "640")
	m := testkit.Installed(t)
	projects := []string{m.Repo(nil, rule), m.Repo(nil, rule), m.Repo(nil, rule), m.Repo(nil, rule)}

	var workers []*worker
	var working sync.WaitGroup
	var done atomic.Int64
	for n := range sessions {
		w := &worker{m.Unstarted(projects[n%len(projects)], fmt.Sprint("soak-", n)), t, rand.New(rand.NewPCG(1, uint64(n))), map[string]bool{}, 0}
		workers = append(workers, w)
		working.Go(func() { w.work(calls/sessions, &done) })
	}
	over := make(chan struct{})
	go func() { working.Wait(); close(over) }()
	random, drains := rand.New(rand.NewPCG(2, 0)), 0
	for running, told := true, int64(0); running; {
		if !killAfter(t, m.Command(m.User, home.Program, "sync"), time.Duration(random.IntN(400))*time.Millisecond) {
			drains++
		}
		if now := done.Load(); now-told >= 10_000 {
			told = now
			t.Logf("%d calls", now)
		}
		select {
		case <-over:
			running = false
		case <-time.After(3 * time.Second):
		}
	}

	acknowledged, killed := 0, 0
	for _, w := range workers {
		w.End()
		acknowledged, killed = acknowledged+len(w.acknowledged), killed+w.killed
		for _, line := range w.Lines(entry.KindCall, entry.KindResult) {
			delete(w.acknowledged, line.Kind+gjson.GetBytes(line.Body, "id").Str)
		}
		if starts, gaps := len(w.Lines(entry.KindStart)), len(w.Lines(entry.KindGap)); len(w.acknowledged) > 0 || starts != 1 || gaps > 0 {
			t.Errorf("%s lost %d acknowledged lines, and has %d starts and %d gaps", w.ID, len(w.acknowledged), starts, gaps)
		}
	}
	sound(m)
	if live, _ := m.Home.Live().All(); len(live) > 0 {
		t.Errorf("still live: %v", live)
	}
	t.Logf("%d calls, %d lines acknowledged, %d hooks and %d drains killed", done.Load(), acknowledged, killed, drains)
}
