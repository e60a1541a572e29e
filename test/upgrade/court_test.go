//go:build unix

package upgrade

import (
	"io"
	"net/http"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
)

func TestACourtAndItsMachines(t *testing.T) {
	t.Parallel()
	old := testkit.FirstRelease(t)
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
		live := ann.Start(project)
		live.Shell("ls", 0, "")
		served := routes(t, s.URL)
		testkit.Must(t, s.End(syscall.SIGTERM))
		oldCourt("backup", "released.db")
		before := map[string]gjson.Result{}
		for _, command := range []string{"roll", "invitations", "rules history", "check", "unwitnessed"} {
			before[command] = oldCourt(strings.Fields(command)...)
		}
		// The one thing to change is that the withdrawn invitation no longer makes an administrator.
		before["roll"] = gjson.Parse(regexp.MustCompile(`(?s)("typo@example.com".*?"admin": )true`).ReplaceAllString(before["roll"].Raw, "${1}false"))

		s = courttest.Serve(registrar, s.URL)
		wantRoutes(t, s.URL, served)
		restored := "--database=" + newDatabase()
		s.Court("restore", "released.db", restored).Want(0)
		for command, was := range before {
			for _, now := range []gjson.Result{s.JSON(strings.Fields(command)...), s.JSON(append(strings.Fields(command), restored)...)} {
				wantKept(t, "court "+command, was, now, "seen")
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
		oldMachine("verify", "--all").Want(0).Says("3 of 3 sessions ok")
		oldMachine("court", "status").Want(0).Says("version 2")
		docket := bo.Bailiff(bo.User, "matter", "list", "--court", "--json").Want(0).Says(first.ID).Stdout
		if strings.Count(docket, "BLF") < 2 {
			t.Errorf("the docket is %s", docket)
		}
		s.Court("fleet").Want(0).Says("needs a newer Bailiff")

		ann.Bailiff(ann.User, "init", "--yes").Want(0, 5)
		for _, folder := range []string{"migrations", "vendor"} {
			if !live.Write(folder+"/a", "").Held() {
				t.Errorf("a session from before the upgrade wrote in %s, which the company forbids", folder)
			}
		}
		live.Stop("Listed.")
		s.Court("key", "retire").Want(0)
		ann.Bailiff(ann.User, "sync").Want(0)
		ann.Bailiff(ann.User, "verify", "--all").Want(0)
		if row := s.JSON("fleet").Get("0"); !row.Get("guarded").Bool() || row.Get("false_claims").Int() != 2 {
			t.Errorf("once it is upgraded, the machine is %s", row)
		}
	})
}

// documentedPaths are those that the first release's manual gave, and that anyone could ask for.
const documentedPaths = "/ /sign-in /install /invite /law /receipt /approve /rules /matters /agents/ann-claude-code /healthz /metrics " +
	"/checkpoint /openapi.json /version.json /mandate.md /install.sh /api/v1/court /api/v1/instruments/manifest /api/v1/instruments/constitution"

type response struct {
	status int
	body   string
}

func routes(t *testing.T, url string) map[string]response {
	responses := map[string]response{}
	for path := range strings.FieldsSeq(documentedPaths) {
		r, err := http.Get(url + path)
		testkit.Must(t, err)
		body, err := io.ReadAll(r.Body)
		testkit.Must(t, err)
		testkit.Must(t, r.Body.Close())
		responses[path] = response{r.StatusCode, string(body)}
	}
	return responses
}

// wantRoutes checks that the server at url still has each page, route, JSON field and metric that was served before.
func wantRoutes(t *testing.T, url string, before map[string]response) {
	after := routes(t, url)
	for path, was := range before {
		if now := after[path]; now.status != was.status {
			t.Errorf("GET %s was %d, and is %d", path, was.status, now.status)
		} else if gjson.Valid(was.body) {
			wantKept(t, "GET "+path, gjson.Parse(was.body), gjson.Parse(now.body), "summary", "description", "entries")
		}
	}
	for _, metric := range regexp.MustCompile(`# TYPE bailiff_court_.*`).FindAllString(before["/metrics"].body, -1) {
		if !strings.Contains(after["/metrics"].body, metric) {
			t.Errorf("the metrics lack %q", metric)
		}
	}
}
