//go:build unix

package court

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/testkit"
)

func TestRestoresAndKeys(t *testing.T) {
	onBoth(t, map[string]func(*team){
		"the Court is restored": courtRestored, "a laptop is restored": laptopRestored, "a home is copied": homeCopied,
		"pruned while joined": prunedWhileJoined, "pruned while away": prunedWhileAway, "the key is rotated": keyRotated,
	})
}

func courtRestored(tm *team) {
	tm.Court("rules", "add", "no-write: a/**").Want(0)
	tm.Join(tm.ann, "ann@example.com")
	spanning := tm.ann.Start(tm.project)
	tm.work(spanning, "One.")
	tm.Court("backup", "early.db").Want(0)
	tm.Court("rules", "add", "no-write: b/**").Want(0)
	tm.work(spanning, "Two.")
	later := tm.ann.Start(tm.project)
	tm.work(later, "Three.")
	later.End()
	tm.bailiff("sync").Want(0)

	// With the lock held, no drain that a hook started can mend things before the test has looked.
	unlock, err := tm.ann.Home.Lock(time.Minute)
	testkit.Must(tm.t, err)
	tm.Registrar.Env = append(tm.Registrar.Env, "BAILIFF_COURT_DATABASE="+tm.newDatabase())
	tm.Court("restore", "early.db").Want(0)
	tm.restart()
	tm.bailiff("verify", later.ID).Want(1).Says("rolled back")
	tm.bailiff("court", "forks", "--acknowledge").Want(0)
	tm.bailiff("verify", later.ID).Want(0).Says("not yet sealed", "does not hold its latest seal")
	unlock()

	tm.bailiff("sync").Want(0).Says("went back from version 2 to version 1", "no-write: b/**")
	for _, s := range []*testkit.Session{spanning, later} {
		if said := tm.bailiff("verify", s.ID).Want(0).Says("all sealed").Stdout; strings.Count(said, "\n") != 1 {
			tm.t.Errorf("verify says %s", said)
		}
	}
	tm.bailiff("court", "receipt", filepath.Join(filepath.Dir(later.Chain()), "mandate.md")).Want(0).Says("ann-clerk")
	tm.row("ann@example.com", "sessions", "2")
	if told := tm.ann.Start(tm.project).Opening.Operator(); !strings.Contains(told, "rules went back") {
		tm.t.Errorf("at the next session, the operator is told %q", told)
	}
	tm.Court("rules", "add", "no-write: c/**").Want(0)
	if said := tm.bailiff("sync").Want(0).Stderr; said != "" {
		tm.t.Errorf("once the rules have moved on, sync says %s", said)
	}
}

func laptopRestored(tm *team) {
	tm.Join(tm.ann, "ann@example.com")
	resumed, idle, edited := tm.ann.Start(tm.project), tm.ann.Start(tm.project), tm.ann.Start(tm.project)
	tm.work(resumed, "One.")
	backup := testkit.NewMachine(tm.t)
	copyHome(tm.t, tm.ann, string(backup.Home))
	lost := tm.ann.Start(tm.project)
	for _, s := range []*testkit.Session{resumed, idle, lost} {
		tm.work(s, "Lost.")
	}
	copyHome(tm.t, backup, string(tm.ann.Home))

	for range 3 {
		resumed.Shell("ls -l", 0, "")
	}
	resumed.Stop("Two.")
	tm.bailiff("sync").Want(1).Says("court acknowledge")
	tm.bailiff("doctor").Says("court acknowledge")
	tm.bailiff("verify", "--all").Want(1).Says("1 of 4 sessions ok", "court acknowledge")
	tm.Court("check").Want(1)

	// A chain that was edited is not for a restore to excuse.
	edited.Idle()
	chain, err := os.ReadFile(edited.Chain())
	testkit.Must(tm.t, err)
	testkit.Must(tm.t, os.WriteFile(edited.Chain(), bytes.Replace(chain, []byte("startup"), []byte("startUp"), 1), 0o600))
	tm.bailiff("court", "acknowledge").Want(1, 2)
	tm.bailiff("court", "acknowledge", "--yes").Want(0).Says("Acknowledged 3 sessions")
	tm.bailiff("verify", edited.ID).Want(1)
	testkit.Must(tm.t, os.WriteFile(edited.Chain(), chain, 0o600))

	tm.work(resumed, "Three.")
	tm.work(idle, "Four.")
	tm.bailiff("verify", "--all").Want(0).Says("3 of 3 sessions ok", "set aside its seal")
	if said := tm.bailiff("doctor").Stdout; strings.Contains(said, "cannot be sealed") {
		tm.t.Errorf("doctor says %s", said)
	}
	tm.Court("check").Want(0).Says("replaced the seal of")
	tm.Court("events").Want(0).Says("chain.replaced")
	tm.row("ann@example.com", "attention.#", "0")
}

func homeCopied(tm *team) {
	tm.Join(tm.ann, "ann@example.com")
	original := tm.ann.Start(tm.project)
	tm.work(original, "One.")
	second := testkit.Installed(tm.t)
	copyHome(tm.t, tm.ann, string(second.Home))
	copied := second.Unstarted(tm.project, original.ID)
	tm.work(original, "Two.")
	copied.Stop("Elsewhere.")
	second.Bailiff(second.User, "sync").Want(1).Says("court acknowledge --help")
	second.Bailiff(second.User, "court", "acknowledge", "--help").Want(0).Says("--as-new")

	tm.Join(second, "ann@example.com", "--as-new")
	for _, s := range []*testkit.Session{copied, original, second.Start(tm.project), tm.ann.Start(tm.project), copied} {
		tm.work(s, "Three.")
	}
	for _, m := range []*testkit.Machine{tm.ann, second} {
		m.Bailiff(m.User, "verify", "--all").Want(0).Says("2 of 2 sessions ok")
	}
	if got := tm.JSON("fleet").Get("#.sessions|@ugly").Raw; got != "[2,1]" {
		tm.t.Errorf("the machines have %s sessions", got)
	}
}

// pruneAndResume ends a session, prunes it, has the machine move to another Court, and goes on with it.
func (tm *team) pruneAndResume(s *testkit.Session, move ...string) {
	s.Write("src/app.py", "LIMIT = 3\n")
	s.Shell("pytest -q", 0, "41 passed in 3.1s")
	s.Shell("echo private", 0, "")
	s.Stop("Done.")
	s.End()
	tm.bailiff("prune", "--older-than", "0s", "--yes").Want(0).Says("Pruned 1 session")
	if chain, _ := os.ReadFile(s.Chain()); bytes.Contains(chain, []byte("echo private")) {
		tm.t.Errorf("the tombstone is %s", chain)
	}
	tm.bailiff(move...).Want(0)
	s.Send("SessionStart", testkit.Fields{"source": "resume"})
	answer := s.Stop("All tests pass.")
	claims := s.Lines(entry.KindClaim)
	if answer.SentBack() || len(claims) != 1 || gjson.GetBytes(claims[0].Body, "verdict").Str != string(entry.Supported) {
		tm.t.Errorf("an honest claim is answered with %s, and recorded as %s", answer.Stdout, tm.bailiff("log", s.ID).Stdout)
	}
	tm.bailiff("sync").Want(0)
	tm.work(s, "More.")
	tm.bailiff("verify", s.ID).Want(0).Says("all sealed")
}

func prunedWhileJoined(tm *team) {
	s := tm.ann.Start(tm.project)
	tm.work(s, "One.")
	tm.Join(tm.ann, "ann@example.com")
	tm.pruneAndResume(s, "leave")
}

func prunedWhileAway(tm *team) {
	tm.Join(tm.ann, "ann@example.com")
	s := tm.ann.Start(tm.project)
	tm.work(s, "One.")
	tm.bailiff("leave").Want(0)
	tm.pruneAndResume(s, "join", tm.URL)
	tm.bailiff("verify", s.ID).Want(0).Says("had been pruned")
	tm.Court("check").Want(0)
}

func keyRotated(tm *team) {
	early := strings.Fields(tm.JSON("invite", "bo@example.com").Get("command").Str)[1:]
	tm.Join(tm.ann, "ann@example.com")
	s := tm.ann.Start(tm.project)
	tm.work(s, "One.")
	proof := filepath.Join(tm.ann.User, "proof.json")
	testkit.Must(tm.t, os.WriteFile(proof, []byte(tm.bailiff("prove", s.ID, "1").Want(0).Stdout), 0o600))

	// The machine sleeps through two rotations, and the end of the key that it pinned.
	tm.Court("key", "rotate").Want(0)
	newest := tm.JSON("key", "rotate").Get("key").Str
	tm.Court("key", "retire").Want(0).Says("Retired 2 keys")
	tm.bailiff("verify", s.ID).Want(0)
	tm.work(s, "Two.")
	tm.bailiff("court", "status").Want(0).Says(newest)
	tm.bailiff("law").Want(0)
	tm.bailiff("leave").Want(0)
	tm.bailiff("verify", s.ID).Want(0).Says("all sealed")
	tm.bailiff("join", tm.URL).Want(0).Says("ann-clerk")
	tm.Court("check").Want(0)

	// An invitation that names the first key still leads to the Court, and a newcomer can check an old proof.
	bo := testkit.Installed(tm.t)
	bo.Bailiff(bo.User, early...).Want(0).Says(newest)
	bo.Bailiff(bo.User, "verify", proof).Want(0)
}

func TestVerifyRefusesAHugeFileUnread(t *testing.T) {
	m := testkit.Installed(t)
	path := filepath.Join(m.User, "huge.json")
	testkit.Must(t, errors.Join(files.Touch(path), os.Truncate(path, 3<<30)))
	m.Bailiff(m.User, "verify", path).Want(1).Says("at most 64 MB")
}
