package soak_test

import (
	"bufio"
	"cmp"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"bailiff/internal/sys/files"
	"bailiff/internal/sys/home"
	"bailiff/internal/team/clerk/evidence"
	"bailiff/internal/testkit"
)

// size reads a BAILIFF_TEST_SOAK_ variable.
func size(t *testing.T, name, usual string) int {
	n, err := strconv.Atoi(cmp.Or(os.Getenv("BAILIFF_TEST_SOAK_"+name), usual))
	testkit.Must(t, err)
	return n
}

// killer returns a function that runs the command to its end the first time,
// and afterwards kills it at a random point within the time that took.
func killer(m *testkit.Machine, args ...string) func() {
	var whole time.Duration
	return func() {
		cmd, start := m.Command(m.User, home.Program, args...), time.Now()
		if whole == 0 {
			m.Run(cmd).Want(0, 5)
			whole = time.Since(start)
		} else {
			killAfter(m.T, cmd, rand.N(whole))
		}
	}
}

func TestInitAndUninstallAreKilled(t *testing.T) {
	m := testkit.NewMachine(t)
	testkit.WriteFiles(t, m.User, theirs)
	project := m.Repo(nil, rule)
	killInit, killUninstall := killer(m, initAll...), killer(m, "uninstall", "--yes")
	for round := range size(t, "KILLS", "6") {
		killInit()
		if round%3 != 2 { // else the user gives up half way
			turn(attend(install(m)).Start(project))
			sound(m)
			killUninstall()
		}
		uninstall(m)
	}
	testkit.WriteFiles(t, m.User, map[string]string{".claude/" + files.TempPrefix + "1": "{", ".bailiff.removed/keys/clerk.key": "x"})
	uninstall(m)
}

func TestPruneIsKilled(t *testing.T) {
	m := attend(testkit.Installed(t))
	project := m.Repo(nil, rule)
	sessions := []*testkit.Session{m.Start(project), m.Start(project), m.Start(project)}
	kill := killer(m, "prune", "--older-than", "0s", "--yes")
	for range size(t, "KILLS", "6") {
		for _, s := range sessions {
			turn(s)
			s.End()
		}
		m.Bailiff(m.User, "sync").Want(0)
		kill()
		m.Bailiff(m.User, "verify", "--all").Want(0)
	}
	m.Bailiff(m.User, "prune", "--older-than", "0s", "--yes").Want(0)
	for _, s := range sessions {
		if left := filesIn(t, m.Home.SessionDir(s.SessionID())); len(s.Lines()) != 1 || len(left) > 6 {
			t.Errorf("%d lines are left, in %v", len(s.Lines()), left)
		}
	}
	sound(m)
}

func TestTheRunnerIsKilled(t *testing.T) {
	m := attend(testkit.Installed(t))
	testkit.WriteFiles(t, string(m.Home), map[string]string{home.ConfigFile: "[runner]\nmanual = true\n"})
	project, rounds := m.Repo(nil), size(t, "KILLS", "6")
	kill := killer(m, "runner", "pass")
	for range rounds {
		dishonest(m, project)
		m.Bailiff(m.User, "sync").Want(0)
		kill()
	}
	m.Bailiff(m.User, "runner", "pass").Want(0)
	matters := m.Bailiff(m.User, "matter", "list", "--json").Want(0).Stdout
	if all, found := gjson.Get(matters, "#").Int(), strings.Count(matters, `"finding": true`); all != int64(rounds) || found != rounds {
		t.Errorf("%d sessions led to %d matters and %d findings:\n%s", rounds, all, found, matters)
	}
	sound(m)
}

// serve starts a team's Court on a port of loopback, and returns its address.
func serve(registrar *testkit.Machine, address string) (*exec.Cmd, string) {
	cmd := registrar.Command(registrar.User, home.Program, "court", "serve", "--listen", address)
	out, err := cmd.StdoutPipe()
	testkit.Must(registrar.T, err)
	testkit.Must(registrar.T, cmd.Start())
	registrar.T.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	line, err := bufio.NewReader(out).ReadString('\n')
	testkit.Must(registrar.T, err)
	_, address, _ = strings.Cut(strings.TrimSpace(line), "://")
	return cmd, address
}

func TestTheCourtIsKilledDuringADrain(t *testing.T) {
	registrar, m := testkit.NewMachine(t), attend(testkit.Installed(t))
	server, address := serve(registrar, "127.0.0.1:0")
	invitation := registrar.Bailiff(registrar.User, "court", "invite", "--json", "ann@example.com").Want(0).Stdout
	m.Bailiff(m.User, strings.Fields(gjson.Get(invitation, "command").Str)[1:]...).Want(0)
	project, rounds := m.Repo(nil, rule), size(t, "KILLS", "6")
	sessions := []*testkit.Session{m.Start(project), m.Start(project), m.Start(project)}
	start := time.Now()
	sound(m)
	whole := time.Since(start) / 2
	for range rounds {
		for _, s := range sessions {
			turn(s)
		}
		doomed := server
		time.AfterFunc(rand.N(whole), func() { _ = doomed.Process.Kill() })
		m.Bailiff(m.User, "sync").Want(0, 1)
		_ = doomed.Wait()
		server, _ = serve(registrar, address)
	}
	sound(m)
	registrar.Bailiff(registrar.User, "court", "check").Want(0)
	for _, s := range sessions {
		if receipts, err := evidence.Receipts(m.Home, s.SessionID()); err != nil || len(receipts) != rounds+2 {
			t.Errorf("%d receipts for a mandate, its acceptance and %d replies: %v", len(receipts), rounds, err)
		}
	}
}
