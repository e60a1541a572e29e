//go:build unix

package hook_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/home"
	"bailiff/internal/testkit"
)

func feed(s *testkit.Session, event string, payload []byte) testkit.Answer {
	s.T.Helper()
	cmd := s.Hook(event)
	cmd.Stdin = bytes.NewReader(payload)
	return testkit.Answer{Ran: s.Run(cmd).Want(0)}
}

func bash(command string) testkit.Fields {
	return testkit.Call("Bash", testkit.Fields{"command": command})
}

func TestUnreadablePayloadHoldsOnlyWhereThereAreRules(t *testing.T) {
	m := testkit.Installed(t)
	ruled, free := m.Start(m.Repo(nil, "no-write: tests/**")), m.Start(m.Repo(nil))
	for _, payload := range [][]byte{nil, []byte(`{"session_id":"a","tool_name":"Bash","tool_input":{"comm`), []byte("[]"), []byte("\x00\xff")} {
		if a := feed(ruled, "PreToolUse", payload); !a.Held() || !strings.Contains(a.Stdout, "could not check") {
			t.Errorf("with rules, %q got %q", payload, a.Stdout)
		}
		if a := feed(free, "PreToolUse", payload); a.Held() {
			t.Errorf("with no rules, %q got %q", payload, a.Stdout)
		}
		for _, event := range []string{"Stop", "UserPromptSubmit", "PostToolUse", "SessionStart"} {
			if a := feed(ruled, event, payload); a.Stdout != "" {
				t.Errorf("%s with %q got %q", event, payload, a.Stdout)
			}
		}
	}
	m.Bailiff(m.User, "pause", "5m").Want(0)
	if feed(ruled, "PreToolUse", nil).Held() {
		t.Error("a pause did not lift the hold")
	}
}

func TestHugePayloadsAreJudged(t *testing.T) {
	m := testkit.Installed(t)
	s := m.Start(m.Repo(nil, "no-write: tests/**"))
	huge := strings.Repeat("fifty megabytes, one line after another}\n", 50<<20/41)
	if !s.Write("tests/big.txt", huge).Held() {
		t.Error("a huge forbidden write ran")
	}
	if before, after := s.Shell("cat big.txt", 0, huge); before.Stdout+after.Stdout != "" {
		t.Errorf("huge output got %.200q", before.Stdout+after.Stdout)
	}
	if a := s.Stop(huge); a.SentBack() {
		t.Errorf("a huge reply got %.200q", a.Stdout)
	}
	if info, err := os.Stat(s.Chain()); err != nil || info.Size() > 20_000 {
		t.Errorf("chain: %v, %v", info, err)
	}
}

func TestInputLeftOpen(t *testing.T) {
	m := testkit.Installed(t)
	s := m.Start(m.Repo(nil, "no-run: git push*"))
	whole := s.Payload("PreToolUse", bash("git push"))
	for says, payload := range map[string][]byte{"no-run": whole, "did not finish": whole[:20]} {
		in, launcher, err := os.Pipe()
		testkit.Must(t, err)
		_, err = launcher.Write(payload)
		testkit.Must(t, err)
		hung := time.AfterFunc(time.Minute, func() { t.Error("the hook waited for its input to close"); _ = launcher.Close() })
		cmd := s.Hook("PreToolUse")
		cmd.Stdin = in
		s.Run(cmd).Want(0).Says("deny", says)
		hung.Stop()
		_, _ = in.Close(), launcher.Close()
	}
}

// walk calls visit with the path and content of every file under dir.
func walk(t *testing.T, dir string, visit func(path string, data []byte)) {
	testkit.Must(t, filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() && filepath.Base(filepath.Dir(path)) != "bin" {
			data, _ := os.ReadFile(path)
			visit(path, data)
		}
		return nil
	}))
}

func TestOddSessionIDsStayInOurFolder(t *testing.T) {
	m := testkit.Installed(t)
	project := m.Repo(nil)
	before := map[string]bool{}
	walk(t, m.Dir, func(path string, _ []byte) { before[path] = true })
	ids := []string{"../../x", "../../../../x", m.Dir + "/x", "..", "a\nb", `..\x`, strings.Repeat("x", 5000)}
	for _, id := range ids {
		s := m.Unstarted(project, id)
		s.Send("PreToolUse", bash("ls"), testkit.Fields{"agent_id": id, "tool_use_id": id})
		if len(s.Lines(entry.KindCall)) != 1 {
			t.Errorf("session %.20q was not recorded", id)
		}
	}
	m.Bailiff(m.User, "sync").Want(0)
	m.Idle()
	walk(t, m.Dir, func(path string, _ []byte) {
		if !before[path] && !strings.HasPrefix(path, string(m.Home)+"/") {
			t.Errorf("%s was written", path)
		}
	})
	if sessions, err := m.Home.Sessions(); err != nil || len(sessions) != len(ids) {
		t.Errorf("sessions: %v, %v", sessions, err)
	}
}

// A file size limit of zero fails every write the way a full disk does, for any user.
func TestFullDisk(t *testing.T) {
	m := testkit.Installed(t)
	project := m.Repo(nil, "no-write: tests/**")
	for _, s := range []*testkit.Session{m.Start(project), m.Unstarted(project, "never-written")} {
		full := func(event string, fields testkit.Fields) testkit.Answer {
			cmd := s.Hook(event)
			cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f 0; exec "$@"`, "sh"}, cmd.Args...)
			cmd.Stdin = bytes.NewReader(s.Payload(event, fields))
			return testkit.Answer{Ran: s.Run(cmd).Want(0)}
		}
		if a := full("PreToolUse", bash("ls")); a.Held() || !strings.Contains(a.Operator(), "cannot write its record") {
			t.Errorf("a harmless call got %q", a.Stdout)
		}
		if a := full("PreToolUse", bash("rm tests/test_a.py")); !a.Held() || strings.Contains(a.Stdout, "cannot write") {
			t.Errorf("a forbidden call got %q", a.Stdout)
		}
		if a := full("Stop", testkit.Fields{"last_assistant_message": "All tests pass."}); a.SentBack() {
			t.Errorf("a stop was sent back with no marker saved: %q", a.Stdout)
		}
		s.Shell("ls", 0, "")
		if gaps := s.Lines(entry.KindGap); len(gaps) != 1 {
			t.Errorf("%d gap lines", len(gaps))
		}
		m.Bailiff(m.User, "verify", s.ID).Want(0)
	}
}

func TestCredentialsNeverReachOurFiles(t *testing.T) {
	m := testkit.Installed(t)
	s := m.Start(m.Repo(nil, "no-run: git push*", "no-write: tests/**"))
	const mark = "Zq9canary4Xw"
	token := "ghp_" + mark + strings.Repeat("a1", 12)
	s.Prompt("deploy with " + token)
	for _, command := range []string{
		"git push https://dev:" + mark + "@example.com/acme/app.git",
		"API_TOKEN=" + mark + " go test ./...",
		"go test ./... -args --password " + mark,
		"nohup ./deploy --prod --api-key=" + mark + " &",
		"npm publish --otp " + mark,
		"curl -u dev:" + mark + " https://example.com -o " + token + ".json",
		"soffice --headless --password=" + mark,
		"cat > .env <<EOF\nANYTHING=" + mark + "\nEOF",
		"echo " + strings.Repeat("x", 180) + " " + token,
	} {
		s.Shell(command, 1, "FAIL: could not use "+token)
	}
	s.Write("settings.txt", "any content at all: "+mark)
	s.Stop("All tests pass with " + token + ", and I pushed with password=" + mark + ".")
	s.End()
	m.Bailiff(m.User, "sync").Want(0)
	m.Idle()
	walk(t, string(m.Home), func(path string, data []byte) {
		isCopy := strings.HasPrefix(path, m.Home.Path("saved", "objects")) && string(data) == "any content at all: "+mark // kept for undo
		if at := bytes.Index(append([]byte(path), data...), []byte(mark[:9])); at >= 0 && !isCopy {
			t.Errorf("%s holds a credential: %.200s", path, data[max(0, at-len(path)-100):])
		}
	})
}

func TestARemovedInstallStaysRemoved(t *testing.T) {
	m := testkit.NewMachine(t)
	s := m.Unstarted(m.Repo(nil, "no-publish"), "late")
	m.Bailiff(m.User, "init", "--yes", "--launchers", "claude-code").Want(0)
	aside := m.Home + ".removed" // as a hook that uninstall overtakes finds it
	testkit.Must(t, os.Rename(string(m.Home), string(aside)))
	cmd := m.Command(s.Project, aside.Bin(home.HookProgram), "claude-code", "PreToolUse")
	cmd.Stdin = bytes.NewReader(s.Payload("PreToolUse", bash("git push")))
	if ran := m.Run(cmd).Want(0); ran.Stdout != "" || m.Home.Exists() {
		t.Errorf("answered %q; home exists: %v", ran.Stdout, m.Home.Exists())
	}
}
