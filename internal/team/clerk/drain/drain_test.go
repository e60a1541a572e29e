package drain_test

import (
	"bytes"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"testing"
	"time"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/drain"
	"bailiff/internal/team/clerk/evidence"
	"bailiff/internal/testkit"
)

// attended returns a machine whose hooks start no background work, so that the test decides when it runs.
func attended(t *testing.T) *testkit.Machine {
	m := testkit.Installed(t)
	testkit.Must(t, os.Remove(m.Home.Bin(home.Program)))
	return m
}

func background(m *testkit.Machine, later time.Duration) drain.Summary {
	m.T.Helper()
	sum, err := drain.Run(m.T.Context(), m.Home, drain.Options{Background: true, Now: func() time.Time { return time.Now().Add(later) }})
	testkit.Must(m.T, err)
	return sum
}

func lodged(s *testkit.Session) (leaves []string, positions []int64) {
	receipts, err := evidence.Receipts(s.Home, s.SessionID())
	testkit.Must(s.T, err)
	for _, r := range receipts {
		leaves, positions = append(leaves, r.Leaf.Kind+" "+r.Leaf.Ref[len(s.SessionID().String()):]), append(positions, r.Index)
	}
	slices.Sort(leaves)
	slices.Sort(positions)
	return leaves, slices.Compact(positions)
}

func TestWhatASessionLodges(t *testing.T) {
	m := attended(t)
	s := m.Start(m.Repo(nil))
	helper := testkit.Fields{"agent_id": "h1", "agent_type": "Explore", "agent_transcript_path": m.Dir + "/helper.jsonl"}
	testkit.WriteFiles(t, "/", map[string]string{m.Dir + "/helper.jsonl": "{}\n", s.Transcript(): "{}\n"})
	s.Send("SubagentStart", helper)
	s.Send("SubagentStop", helper)
	s.Stop("Here it is.")
	for _, transcript := range []string{"{}\n", "{}\n", "{}\n{}\n"} { // resumed twice, changed once
		testkit.WriteFiles(t, "/", map[string]string{s.Transcript(): transcript})
		s.Send("SessionStart", testkit.Fields{"source": "resume"})
		s.End()
		background(m, 0)
	}
	want := []string{"acceptance /h1:accept", "acceptance :accept", "delivery :report", "mandate /h1", "order ", "output /h1:end", "output :end", "output :end"}
	got, positions := lodged(s)
	if !slices.Equal(got, want) {
		t.Errorf("lodged %q\nwant   %q", got, want)
	}
	m.Bailiff(m.User, "verify").Want(0).Says("all sealed")

	// With its place lost, the drain sends everything again and the register gains nothing.
	testkit.Must(t, os.Remove(m.Home.SessionDir(s.SessionID())+"/sealed"))
	testkit.Must(t, m.Home.Outbox().Add(s.SessionID()))
	background(m, 0)
	if _, again := lodged(s); !slices.Equal(again, positions) {
		t.Errorf("leaves at %v, and then at %v", positions, again)
	}
}

func TestOverdueAndDeadSessionsAreSealed(t *testing.T) {
	m := attended(t)
	launcher := exec.Command("sleep", "600")
	testkit.Must(t, launcher.Start())
	working, dead := m.Start(m.Repo(nil)), m.Unstarted(m.Repo(nil), "dead")
	start := dead.Hook("SessionStart")
	start.Env, start.Stdin = append(start.Env, "CLAUDE_PID="+strconv.Itoa(launcher.Process.Pid)), bytes.NewReader(dead.Payload("SessionStart"))
	m.Run(start).Want(0)
	background(m, 0)
	working.Shell("ls", 0, "")
	m.Bailiff(m.User, "verify", working.ID).Want(0).Says("lines 3 to 4 are not yet sealed")

	testkit.Must(t, launcher.Process.Kill())
	_ = launcher.Wait()
	background(m, 25*time.Minute)
	m.Bailiff(m.User, "verify", working.ID).Want(0).Says("all sealed")
	m.Bailiff(m.User, "log", "dead").Says("ends (gone)")
	if live, _ := m.Home.Live().All(); len(working.Lines(entry.KindEnd)) != 0 || len(live) != 1 {
		t.Errorf("live sessions: %v", live)
	}
	background(m, 25*time.Hour)
	m.Bailiff(m.User, "log", working.ID).Says("ends (idle)")
}

func TestADrainKilledAtAnyPointLosesNothing(t *testing.T) {
	m := attended(t)
	s := m.Start(m.Repo(nil))
	const turns = 25
	for turn := range turns {
		s.Stop("Reply " + strconv.Itoa(turn) + ".")
		sync := m.Command(m.User, home.Program, "sync")
		testkit.Must(t, sync.Start())
		time.Sleep(time.Duration(turn) * 2 * time.Millisecond)
		_ = sync.Process.Kill()
		_ = sync.Wait()
	}
	m.Bailiff(m.User, "sync").Want(0)
	m.Bailiff(m.User, "verify").Want(0).Says("all sealed")
	if _, positions := lodged(s); len(positions) != turns+2 {
		t.Errorf("%d leaves, want the mandate, its acceptance and %d replies", len(positions), turns)
	}
}

func TestSyncWaitsForADrainUnderWay(t *testing.T) {
	m := attended(t)
	m.Start(m.Repo(nil))
	unlock, err := m.Home.Lock(time.Minute)
	testkit.Must(t, err)
	if sum := background(m, 0); sum.Sealed != 0 || sum.Waiting != 1 {
		t.Errorf("the background did not give way: %+v", sum)
	}
	time.AfterFunc(200*time.Millisecond, unlock)
	m.Bailiff(m.User, "sync").Want(0).Says("Sealed 1 session")
}
