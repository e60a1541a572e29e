//go:build unix

package courtcmd_test

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
	"bailiff/internal/testkit/courttest"
)

func TestScripts(t *testing.T) { testkit.Scripts(t) }

func invite(registrar *testkit.Machine, args ...string) gjson.Result {
	registrar.T.Helper()
	return gjson.Parse(registrar.Bailiff(registrar.User, append([]string{"court", "invite", "--json"}, args...)...).Want(0).Stdout)
}

func TestTeam(t *testing.T) {
	registrar, m := testkit.NewMachine(t), testkit.Installed(t)
	court := func(args ...string) testkit.Ran {
		return registrar.Bailiff(registrar.User, append([]string{"court"}, args...)...)
	}
	project := m.Repo(nil)
	bailiff := func(args ...string) testkit.Ran { return m.Bailiff(project, args...) }
	before := m.Start(project)
	before.Shell("ls", 0, "")
	before.Stop("Listed.")
	bailiff("sync").Want(0)

	s := courttest.Serve(registrar, "")
	court("rules", "add", "no-write: migrations/**", "instruction Tidy up after yourself", "in example.com/other/* no-write: src/**", "shadow no-write: docs/**").Want(0)
	bailiff(strings.Fields(invite(registrar, "ann@example.com").Get("command").String())[1:]...).Want(0).Says("Joined", "ann-claude-code", "version 1, 4 lines")

	after := m.Start(project)
	if !strings.Contains(after.Opening.Context(), "Tidy up after yourself") {
		t.Errorf("the session was told: %s", after.Opening.Context())
	}
	for file, held := range map[string]bool{"migrations/1.sql": true, "src/app.py": false, "docs/a.md": false} {
		if got := after.Write(file, "x\n"); got.Held() != held {
			t.Errorf("writing %s: %s", file, got.Stdout)
		}
	}
	court("rules", "add", "no-write: src/**").Want(0)
	bailiff("sync").Want(0)
	if !after.Write("src/app.py", "y\n").Held() || !before.Write("src/app.py", "y\n").Held() {
		t.Error("an added rule does not bind the live sessions")
	}

	// With the Court down, work goes on under the same rules, and catches up.
	testkit.Must(t, s.End(syscall.SIGTERM))
	for line := range strings.Lines(s.Log.String()) {
		if !gjson.Valid(line) {
			t.Errorf("the log has the line %q", line)
		}
	}
	if after.Write("README.md", "z\n").Held() || !after.Write("migrations/2.sql", "z\n").Held() {
		t.Error("the rules changed when the Court went down")
	}
	after.Stop("Done.")
	before.Stop("Done.")
	bailiff("sync").Want(1).Says("not reached", "nothing is lost")
	bailiff("law", "show", "constitution", "6.4").Want(0).Says("never stops")
	court("backup", "early.db").Want(0)
	s = courttest.Serve(registrar, s.URL)
	bailiff("sync").Want(0)
	bailiff("verify", before.ID).Want(0)
	bailiff("verify", after.ID).Want(0)
	bailiff("court", "receipt", filepath.Join(filepath.Dir(after.Chain()), "mandate.md")).Want(0).Says("ann-", after.SessionID().String())
	bailiff("court", "rotate").Want(0).Says("claude-code has a new key")
	court("roll").Want(0).Says("ann@example.com", "ann-clerk, ann-claude-code")
	court("check").Want(0)

	testkit.Must(t, s.End(syscall.SIGTERM))
	court("restore", "early.db", "--data", "restored").Want(0)
	courttest.Serve(registrar, s.URL, "--data", "restored")
	bailiff("court", "status").Want(1).Says("rolled back")
	bailiff("court", "forks").Want(1).Says("The evidence is in")
	bailiff("court", "forks", "--acknowledge").Want(0)
	bailiff("court", "forks").Want(0)

	bailiff("leave").Want(0)
	if m.Start(project).Write("migrations/3.sql", "x\n").Held() {
		t.Error("the company's rules outlived leaving")
	}
	bailiff("verify", before.ID).Want(0)
}

func TestJoinOverTLSOnApproval(t *testing.T) {
	registrar, m := testkit.NewMachine(t), testkit.Installed(t)
	certificate, key := courttest.Certificate(t)
	s := courttest.Serve(registrar, "", "--tls-cert", certificate, "--tls-key", key, "--key", "court.key")

	m.Bailiff(m.User, "join", s.URL, "--approve").Want(1).Says("certificate", "--ca FILE")
	join := func(m *testkit.Machine, yes string) (told, profile string) {
		join := m.Command(m.User, home.Program, "join", s.URL, "--approve", "--ca", certificate, yes)
		said, err := join.StderrPipe()
		testkit.Must(t, err)
		testkit.Must(t, join.Start())
		t.Cleanup(func() { _ = join.Process.Kill() })
		lines := bufio.NewReader(said)
		first, err := lines.ReadString('\n')
		testkit.Must(t, err)
		code := strings.TrimSuffix(strings.Fields(first)[3], ".")
		registrar.Bailiff(registrar.User, "court", "approve").Want(0).Says(code)
		registrar.Bailiff(registrar.User, "court", "approve", code).Want(2).Says("names nobody")
		registrar.Bailiff(registrar.User, "court", "approve", code, "--email", "bo@example.com", "--permit", "push: example.com/acme/*").Want(0)
		rest, _ := io.ReadAll(lines)
		if err := join.Wait(); err != nil {
			t.Fatalf("join ended with %v, and said %s", err, rest)
		}
		text, err := os.ReadFile(filepath.Join(m.User, ".claude", "CLAUDE.md"))
		testkit.Must(t, err)
		return string(rest), string(text)
	}
	if told, profile := join(m, "--yes=false"); !strings.Contains(told, "bailiff init --permit 'push: example.com/acme/*'") || strings.Contains(profile, "push:") {
		t.Fatalf("unasked, join said %s, and left %s", told, profile)
	}
	if told, profile := join(testkit.Installed(t), "--yes"); !regexp.MustCompile(`\n# chosen with the approval \S+, by .+\npush: example.com/acme/\*\n`).MatchString(profile) {
		t.Fatalf("join said %s, and left %s", told, profile)
	}
	m.Bailiff(m.User, "court", "status").Want(0).Says("bo-clerk")
	registrar.Bailiff(registrar.User, "court", "revoke", "bo@example.com").Want(0)
	m.Bailiff(m.User, "court", "status").Want(1).Says("revoked")
}
