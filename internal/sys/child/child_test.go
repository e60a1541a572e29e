package child

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"bailiff/internal/sys/proc"
)

func TestRun(t *testing.T) {
	for name, c := range map[string]struct {
		script  string
		timeout time.Duration
		want    Result
	}{
		"status":        {"exit 3", 0, Result{Exit: 3}},
		"signal":        {"kill -9 $$", 0, Result{Exit: -1}},
		"waited for":    {"sleep 0.05 & wait", 0, Result{}},
		"about to exit": {"true &", 0, Result{}},
		"timeout":       {"sleep 600 & echo $! >pid; wait", time.Second, Result{Exit: -1, TimedOut: true}},
		"leak":          {"sleep 600 & echo $! >pid", 0, Result{Leaked: true}},
		"daemon":        {"setsid sleep 600 >/dev/null 2>&1 & echo $! >pid", 0, Result{Leaked: true}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if name == "daemon" && runtime.GOOS != "linux" {
				t.Skip("setsid is Linux's")
			}
			cmd := exec.Command("sh", "-c", c.script)
			cmd.Dir = t.TempDir()
			got, err := Run(t.Context(), cmd, Options{Timeout: c.timeout, Escapers: true})
			got.Elapsed = 0
			if err != nil || got != c.want {
				t.Fatalf("got %+v, %v; want %+v", got, err, c.want)
			}
			text, _ := os.ReadFile(filepath.Join(cmd.Dir, "pid"))
			pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
			for deadline := time.Now().Add(time.Minute); pid != 0 && proc.Of(pid).PID != 0; time.Sleep(10 * time.Millisecond) {
				if time.Now().After(deadline) {
					t.Fatal("the grandchild still runs")
				}
			}
		})
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	p, err := Start(ctx, exec.Command("sleep", "600"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	cancel()
	if got, err := p.Wait(); !errors.Is(err, context.Canceled) || got.TimedOut || got.Leaked {
		t.Fatalf("got %+v, %v", got, err)
	}
}
