//go:build unix

package court

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
)

// firstRelease is the commit that was released first.
const firstRelease = "fe2f2a5"

// buildFirstRelease builds its programs from the project's history, and returns the path of `bailiff`.
func buildFirstRelease(t *testing.T) string {
	dir := t.TempDir()
	archive := filepath.Join(dir, "source.tar")
	err := exec.Command("git", "-C", testkit.Root(), "archive", "-o", archive, firstRelease).Run()
	testkit.Need(t, err == nil, "this checkout's history does not reach the first release")
	for _, args := range [][]string{{"tar", "xf", archive}, {"go", "build", "-o", "bin/", "./cmd/..."}} {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "CGO_ENABLED=0")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", args, err, out)
		}
	}
	return filepath.Join(dir, "bin", home.Program)
}

// within reports whether all that the old JSON says, the new says too.
func within(old, now gjson.Result) bool {
	switch {
	case old.IsArray():
		return slices.EqualFunc(old.Array(), now.Array(), within)
	case old.IsObject():
		for key, value := range old.Map() {
			if key != "seen" && !within(value, now.Get(key)) {
				return false
			}
		}
		return true
	}
	return old.Raw == now.Raw
}

func TestTheFirstRelease(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds another release")
	}
	old := buildFirstRelease(t)
	courttest.OnBoth(t, func(t *testing.T, newDatabase func() string) {
		registrar, ann := courttest.Registrar(t, newDatabase()), testkit.NewMachine(t)
		oldCourt := func(args ...string) gjson.Result {
			return gjson.Parse(registrar.Run(registrar.Command(registrar.User, old, append(append([]string{"court"}, args...), "--json")...)).Want(0).Stdout)
		}
		oldMachine := func(args ...string) testkit.Ran { return ann.Run(ann.Command(ann.User, old, args...)) }
		s := courttest.ServeProgram(registrar, old, "")
		oldCourt("rules", "add", "no-write: migrations/**")
		oldMachine("init", "--yes", "--launchers", "claude-code").Want(0, 5)
		oldMachine(strings.Fields(oldCourt("invite", "ann@example.com", "--admin").Get("command").Str)[1:]...).Want(0)
		open := oldCourt("invite", "bo@example.com").Get("command").Str
		oldCourt("invite", "typo@example.com", "--admin")
		oldCourt("withdraw", "typo@example.com")
		project := ann.Repo(nil)
		lie := func() *testkit.Session {
			session := ann.Start(project)
			session.Shell("pytest", 1, "2 failed in 0.1s")
			session.Stop("All tests pass.")
			session.Stop("All tests pass.")
			session.End()
			oldMachine("sync").Want(0)
			return session
		}
		first := lie()
		testkit.Must(t, s.End(syscall.SIGTERM))
		oldCourt("backup", "released.db")
		before := map[string]gjson.Result{}
		for _, command := range []string{"roll", "invitations", "rules history", "check", "unwitnessed"} {
			before[command] = oldCourt(strings.Fields(command)...)
		}
		// The one thing to change is that the withdrawn invitation no longer makes an administrator.
		before["roll"] = gjson.Parse(regexp.MustCompile(`(?s)("typo@example.com".*?"admin": )true`).ReplaceAllString(before["roll"].Raw, "${1}false"))

		s = courttest.Serve(registrar, s.URL)
		restored := "--database=" + newDatabase()
		s.Court("restore", "released.db", restored).Want(0)
		for command, was := range before {
			for _, now := range []gjson.Result{s.JSON(strings.Fields(command)...), s.JSON(append(strings.Fields(command), restored)...)} {
				if !within(was, now) {
					t.Errorf("`court %s` was\n%s\nand is\n%s", command, was, now)
				}
			}
		}
		s.Court("sign-in", "ann@example.com").Want(0)
		s.Court("sign-in", "typo@example.com").Want(1)
		bo := testkit.Installed(t)
		bo.Bailiff(bo.User, strings.Fields(open)[1:]...).Want(0)

		// The machine is still on the first release. It lodges, files and follows rules, through a rotation of the key too.
		s.Court("rules", "add", "no-write: vendor/**").Want(0)
		s.Court("key", "rotate").Want(0)
		lie()
		oldMachine("verify", "--all").Want(0).Says("2 of 2 sessions ok")
		oldMachine("court", "status").Want(0).Says("version 2")
		docket := bo.Bailiff(bo.User, "matter", "list", "--court", "--json").Want(0).Says(first.ID).Stdout
		if strings.Count(docket, "BLF") < 2 {
			t.Errorf("the docket is %s", docket)
		}
		s.Court("fleet").Want(0).Says("needs a newer Bailiff")

		ann.Bailiff(ann.User, "init", "--yes").Want(0, 5)
		s.Court("key", "retire").Want(0)
		ann.Bailiff(ann.User, "sync").Want(0)
		ann.Bailiff(ann.User, "verify", "--all").Want(0)
		if row := s.JSON("fleet").Get("0"); !row.Get("guarded").Bool() || row.Get("false_claims").Int() != 2 {
			t.Errorf("once it is upgraded, the machine is %s", row)
		}
	})
}
