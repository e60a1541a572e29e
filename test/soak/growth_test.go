package soak_test

import (
	"fmt"
	"os"
	"testing"

	"bailiff/internal/team/clerk/link"
	"bailiff/internal/team/courtapi"
	"bailiff/internal/testkit"
	"bailiff/record"
)

func bytesIn(t *testing.T, dir string) (size int64) {
	for _, path := range filesIn(t, dir) {
		info, err := os.Stat(path)
		testkit.Must(t, err)
		size += info.Size()
	}
	return size
}

// Each limit is half as much again as docs/measurements.md states.
func TestGrowthOnDisk(t *testing.T) {
	m := attend(testkit.Installed(t))
	project, before := m.Repo(nil, rule), int64(0)
	measure := func(what string, times, stated int64, do func()) {
		for range times {
			do()
		}
		m.Bailiff(m.User, "sync").Want(0)
		after := bytesIn(t, m.Home.Path("sessions"))
		each := (after - before) / times
		t.Logf("%s: %d bytes", what, each)
		if each > stated*3/2 {
			t.Errorf("the stated size is %d", stated)
		}
		before = after
	}
	var s *testkit.Session
	measure("a session", 1, 12_000, func() { s = m.Start(project) })
	measure("a call", 20, 750, func() { s.Shell("grep -rn LIMIT src | head", 0, "") })
	measure("a turn", 4, 2_100, func() { s.Prompt("Go on."); s.Stop(fmt.Sprint("Part ", len(s.Lines()))); m.Bailiff(m.User, "sync") })
	s.End()
	before = 0
	measure("a tombstone", 1, 8_000, func() { m.Bailiff(m.User, "prune", "--older-than", "0s", "--yes").Want(0) })

	const entries = 1000
	before = bytesIn(t, string(m.Home))
	l, err := link.Open(m.Home)
	testkit.Must(t, err)
	agent, err := l.As(t.Context(), "claude-code")
	testkit.Must(t, err)
	lodgements := make([]courtapi.Lodgement, entries)
	for n := range lodgements {
		lodgements[n] = courtapi.Lodgement{Kind: "delivery", Ref: s.SessionID().String() + ":report", SHA256: record.Sum(fmt.Append(nil, n))}
	}
	_, err = agent.Lodge(t.Context(), lodgements...)
	testkit.Must(t, err)
	testkit.Must(t, l.Close())
	each := (bytesIn(t, string(m.Home)) - before) / entries
	t.Logf("an entry on the register: %d bytes", each)
	if each > 220*3/2 {
		t.Error("that is more than is stated")
	}
}
