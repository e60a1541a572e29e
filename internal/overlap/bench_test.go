package overlap_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"bailiff/internal/hook"
	"bailiff/internal/launcher"
	"bailiff/internal/launcher/claude"
	"bailiff/internal/overlap"
	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
)

// crowded returns a session in a work tree where so many others are live, and so many have ended.
func crowded(b *testing.B, live, finished int) *testkit.Session {
	m := testkit.Installed(b)
	project := m.Repo(nil)
	for i := range finished + live {
		e := launcher.Event{Kind: launcher.Before, Launcher: claude.Name, Session: "s" + strconv.Itoa(i), Cwd: project, PID: os.Getpid()}
		e.Call = launcher.Call{ID: "c", Tool: "Write", Class: launcher.Write, Edits: []launcher.Edit{{Path: filepath.Join(project, "src", e.Session+".py")}}}
		if i < finished-100 { // Tidy leaves no trace of a write, so the latest sessions stand for all
			e.Kind = launcher.Prompt
		}
		hook.Handle(m.Home, &e, time.Now())
		e.Kind = launcher.End
		if i < finished {
			hook.Handle(m.Home, &e, time.Now())
			id := home.NewSessionID(string(e.Launcher), e.Session) // leave the lists as the background would
			testkit.Must(b, errors.Join(m.Home.Live().Remove(id), m.Home.Outbox().Remove(id)))
		}
		if i%100 == 99 {
			testkit.Must(b, overlap.Tidy(m.Home, time.Now()))
		}
	}
	return m.Start(project)
}

// BenchmarkCrowd reports the median time of the hook before a write and before
// a test run, as a multiple of that in a session that is alone.
func BenchmarkCrowd(b *testing.B) {
	sessions := map[string]*testkit.Session{"alone": crowded(b, 0, 0), "50-live": crowded(b, 50, 0), "10000-finished": crowded(b, 0, 10_000)}
	times := map[[2]string][]time.Duration{}
	for i := 0; b.Loop(); i++ {
		for name, s := range sessions {
			for kind, call := range map[string]testkit.Fields{
				"write": testkit.Call("Write", testkit.Fields{"file_path": filepath.Join(s.Project, "src", strconv.Itoa(i)+".py"), "content": "x"}),
				"test":  testkit.Call("Bash", testkit.Fields{"command": "go test ./..."}),
			} {
				start := time.Now()
				s.Send("PreToolUse", call)
				times[[2]string{kind, name}] = append(times[[2]string{kind, name}], time.Since(start))
			}
		}
	}
	median := func(key [2]string) float64 {
		slices.Sort(times[key])
		return float64(times[key][len(times[key])/2])
	}
	for key := range times {
		if key[1] != "alone" {
			b.ReportMetric(median(key)/median([2]string{key[0], "alone"}), "x-"+key[0]+"-"+key[1])
		}
	}
}
