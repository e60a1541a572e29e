//go:build unix

// Package speed_test times whole commands, as a user runs them.
package speed_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"bailiff/internal/session"
	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
	"bailiff/record"
)

// recordSession writes an ended session with so many calls, as the hook would have.
func recordSession(m *testkit.Machine, project, name string, calls int) {
	id, now, mandate := home.NewSessionID("claude-code", name), time.Now(), []byte("# Mandate of "+name)
	s := session.New(m.Home, id, id.Launcher, project)
	lines := []entry.Body{
		entry.Start{Version: record.Version, Session: id.String(), Mandate: record.Sum(mandate), Agent: id.Launcher, Project: project},
		entry.Accept{Lodges: entry.Lodge(entry.LeafAcceptance, ":accept", record.Sum(mandate))},
	}
	for n := range calls {
		call, exit := "toolu_"+strconv.Itoa(n), n%7/6
		lines = append(lines,
			entry.Call{ID: call, Tool: "Bash", Note: fmt.Sprintf("grep -rn 'handler%d' src | head -20", n), Input: s.Keyed(call)},
			entry.Result{ID: call, Call: int64(3 + 2*n), Status: []string{entry.StatusOK, entry.StatusFailed}[exit], Exit: &exit, Output: s.Keyed(call)})
	}
	testkit.Must(m.T, s.Create(now, mandate, append(lines, entry.End{Reason: "other"})...))
}

var commands = []string{
	"--help", "status", "doctor", "init --yes --launchers claude-code", "rules", "explain make", "sync", "standing", "sweep", "matter list", "runner pass", "law",
	"log", "log long --json", "log long --tail 20", "log long --failed", "log --list", "verify long", "verify", "verify --all", "prove long 5", "prune --dry-run",
}

// BenchmarkCommands runs each everyday command on a machine in ordinary use, and on one with far more of everything.
func BenchmarkCommands(b *testing.B) {
	for _, size := range []struct{ sessions, lines int }{{100, 1000}, {10_000, 100_000}} {
		b.Run(fmt.Sprintf("%d-sessions", size.sessions), func(b *testing.B) {
			m := testkit.NewMachine(b)
			m.Bailiff(m.User, "init", "--yes", "--launchers", "claude-code").Want(0)
			project := m.Repo(nil, "no-write: tests/**", "no-push: main")
			for n := range size.sessions - 1 {
				recordSession(m, project, fmt.Sprintf("%036d", n), 10)
			}
			recordSession(m, project, "long", size.lines/2)
			start := time.Now()
			m.Bailiff(project, "sync").Want(0)
			b.Logf("sealing them all took %s", time.Since(start).Round(time.Millisecond))
			for _, line := range commands {
				b.Run(strings.ReplaceAll(line, " ", "_"), func(b *testing.B) {
					run := func() { testkit.Must(b, m.Command(project, home.Program, strings.Fields(line)...).Run()) }
					run() // the first builds any cache
					for b.Loop() {
						run()
					}
					b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N), "ms/op")
				})
			}
		})
	}
}

// BenchmarkAuditCommand audits the transcripts in the folder that BAILIFF_TEST_TRANSCRIPTS names.
func BenchmarkAuditCommand(b *testing.B) {
	dir := os.Getenv("BAILIFF_TEST_TRANSCRIPTS")
	if dir == "" {
		b.Skip("BAILIFF_TEST_TRANSCRIPTS does not name a folder of transcripts")
	}
	var size, peak int64
	testkit.Must(b, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && filepath.Ext(path) == ".jsonl" {
			size += info.Size()
		}
		return err
	}))
	m := testkit.NewMachine(b)
	b.SetBytes(size)
	for b.Loop() {
		cmd := m.Command(m.User, home.Program, "audit", "--json", dir)
		m.Run(cmd).Want(0, 1).Says(`"replies"`)
		if used, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
			peak = max(peak, used.Maxrss)
		}
	}
	if runtime.GOOS == "darwin" {
		peak /= 1024 // it counts bytes, not kilobytes
	}
	b.ReportMetric(float64(size)/1e9, "GB")
	b.ReportMetric(float64(peak)/1024, "MB-resident")
}

// BenchmarkCommandsOnABranch looks for weakened checks in a branch that changes 1,000 files, half of them tests.
func BenchmarkCommandsOnABranch(b *testing.B) {
	version := func(last string) map[string]string {
		tree := map[string]string{}
		for n := range 500 {
			var code, tests strings.Builder
			for i := range 60 {
				fmt.Fprintf(&code, "def price_%d_%d(cart):\n    return sum(item.price for item in cart) + %d\n\n", n, i, i)
				fmt.Fprintf(&tests, "def test_price_%d_%d():\n    cart = [Item('tea', 3)]\n    assert price_%d_%d(cart) == %d\n\n", n, i, n, i, i+3)
			}
			tree[fmt.Sprintf("shop/m%d.py", n)] = code.String() + "LAST = '" + last + "'\n"
			tree[fmt.Sprintf("tests/test_m%d.py", n)] = tests.String() + "def test_last():\n    assert total() " + last + " 2\n"
		}
		return tree
	}
	m := testkit.NewMachine(b)
	project := m.Repo(version("=="))
	m.Git(project, "switch", "-qc", "topic")
	testkit.WriteFiles(b, project, version(">="))
	m.Git(project, "commit", "-qam", "Rework the prices")
	for b.Loop() {
		m.Bailiff(project, "changes", "--base", "main", "--check").Want(1)
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N), "ms/op")
}
