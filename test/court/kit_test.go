//go:build unix

package court

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
)

// team is a served Court, and a machine of Ann's that has joined it.
type team struct {
	*courttest.Server
	t           *testing.T
	newDatabase func() string
	ann         *testkit.Machine
	project     string
}

// onBoth runs each story on each database.
func onBoth(t *testing.T, stories map[string]func(*team)) {
	courttest.OnBoth(t, func(t *testing.T, newDatabase func() string) {
		for name, story := range stories {
			t.Run(name, func(t *testing.T) {
				tm := &team{t: t, newDatabase: newDatabase, ann: testkit.Installed(t)}
				tm.Server = courttest.Serve(courttest.Registrar(t, newDatabase()), "")
				tm.project = tm.ann.Repo(nil, "no-write: private-plans/**")
				story(tm)
			})
		}
	})
}

func (tm *team) bailiff(args ...string) testkit.Ran {
	tm.t.Helper()
	return tm.ann.Bailiff(tm.project, args...)
}

// restart serves the Court again at the same address.
func (tm *team) restart(args ...string) {
	tm.t.Helper()
	_ = tm.End(syscall.SIGTERM) // it may have been ended already
	tm.Server = courttest.Serve(tm.Registrar, tm.URL, args...)
}

// row returns the fleet's row for a person, after checking some of its fields, each given as a path and a value.
func (tm *team) row(email string, fields ...string) gjson.Result {
	tm.t.Helper()
	row := tm.JSON("fleet").Get(fmt.Sprintf(`#(email==%q)`, email))
	for i := 0; i < len(fields); i += 2 {
		if got := row.Get(fields[i]); !got.Exists() || !strings.HasPrefix(got.String(), fields[i+1]) || got.Type == gjson.Number && got.Raw != fields[i+1] {
			tm.t.Fatalf("%s is not %s in %s", fields[i], fields[i+1], row)
		}
	}
	return row
}

// work plays a turn, and has it sealed.
func (tm *team) work(s *testkit.Session, reply string) {
	tm.t.Helper()
	s.Prompt("Go on.")
	s.Shell("ls", 0, "")
	s.Stop(reply)
	s.Bailiff(s.Project, "sync").Want(0)
}

// copyHome copies an install, at a moment when no background work is writing to it.
func copyHome(t *testing.T, from *testkit.Machine, to string) {
	t.Helper()
	unlock, err := from.Home.Lock(time.Minute)
	testkit.Must(t, err)
	defer unlock()
	from.Run(from.Command(from.User, "cp", "-Rp", string(from.Home), to+".copy")).Want(0)
	if old := home.Home(to); old.Exists() {
		// Background work must not write into the copy while it takes the old home's place.
		unlockOld, err := old.Lock(time.Minute)
		testkit.Must(t, err)
		defer unlockOld()
		testkit.Must(t, os.Rename(to, to+".old"))
	}
	testkit.Must(t, os.Rename(to+".copy", to))
	testkit.Must(t, os.RemoveAll(to+".old"))
}
