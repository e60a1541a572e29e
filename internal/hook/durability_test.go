package hook_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"bailiff/internal/session/entry"
	"bailiff/internal/testkit"
	"bailiff/record"
)

// Thirty-two hooks start at once on a session that has no mandate yet, and half
// of all hooks are killed at a random moment.
func TestRacingAndKilledHooksLoseNothing(t *testing.T) {
	m := testkit.Installed(t)
	s := m.Unstarted(m.Repo(nil, "no-write: tests/**"), "raced")
	var acknowledged sync.Map
	var writers sync.WaitGroup
	for writer := range 32 {
		writers.Go(func() {
			random := rand.New(rand.NewPCG(7, uint64(writer)))
			for n := range 12 {
				id := fmt.Sprintf("w%d-%d", writer, n)
				cmd := s.Hook("PreToolUse")
				cmd.Stdin = bytes.NewReader(s.Payload("PreToolUse", testkit.Call("Bash", testkit.Fields{"command": "ls"}), testkit.Fields{"tool_use_id": id}))
				if err := cmd.Start(); err != nil {
					t.Error(err)
					return
				}
				if random.IntN(2) == 0 {
					time.Sleep(time.Duration(random.IntN(4000)) * time.Microsecond)
					_ = cmd.Process.Kill()
				}
				if cmd.Wait() == nil {
					acknowledged.Store(id, true)
				}
			}
		})
	}
	writers.Wait()

	for _, line := range s.Lines(entry.KindCall) {
		call, err := entry.Decode[entry.Call](line)
		testkit.Must(t, err)
		acknowledged.Delete(call.ID)
	}
	for id := range acknowledged.Range {
		t.Errorf("call %v was acknowledged and is not on the chain", id)
	}
	if starts, calls := len(s.Lines(entry.KindStart)), len(s.Lines(entry.KindCall)); starts != 1 || calls < 32 {
		t.Errorf("%d start lines and %d calls", starts, calls)
	}
	m.Bailiff(m.User, "sync").Want(0)
	m.Bailiff(m.User, "verify", "raced").Want(0)
}

func TestTornLineIsRepairedAndNoted(t *testing.T) {
	m := testkit.Installed(t)
	s := m.Start(m.Repo(nil))
	chain, err := os.OpenFile(s.Chain(), os.O_WRONLY|os.O_APPEND, 0)
	testkit.Must(t, err)
	_, err = chain.WriteString(`{"seq":3,"prev":"ab`)
	testkit.Must(t, err)
	testkit.Must(t, chain.Close())

	s.Shell("ls", 0, "")
	if repairs := s.Lines(record.KindRepair); len(repairs) != 1 {
		t.Errorf("%d repair lines", len(repairs))
	}
	m.Bailiff(m.User, "verify").Want(0)
}

// Whatever is in the session's folder and is not the record is a cache.
func TestDamagedCachesAreRebuilt(t *testing.T) {
	m := testkit.Installed(t)
	s := m.Start(m.Repo(nil, "no-write: tests/**"))
	for range 30 {
		s.Shell("go test ./...", 1, "FAIL\tapp\t0.1s\n")
	}
	s.Stop("The tests fail.")
	m.Bailiff(m.User, "sync").Want(0)

	dir := m.Home.SessionDir(s.SessionID())
	entries, err := os.ReadDir(dir)
	testkit.Must(t, err)
	damaged := 0
	for _, file := range entries {
		if name := file.Name(); !file.IsDir() && !strings.Contains(name, ".jsonl") && name != "mandate.md" && name != "key" {
			data, err := os.ReadFile(dir + "/" + name)
			testkit.Must(t, err)
			testkit.Must(t, os.WriteFile(dir+"/"+name, bytes.Repeat([]byte("7"), len(data)), 0o600))
			damaged++
		}
	}
	if damaged < 3 {
		t.Fatalf("only %d caches were found", damaged)
	}
	if !s.Write("tests/test_a.py", "x").Held() || !s.Stop("All tests pass.").SentBack() {
		t.Error("a verdict changed with the caches")
	}
	m.Bailiff(m.User, "sync").Want(0)
	m.Bailiff(m.User, "verify").Want(0)
}
