package apps_test

import (
	"crypto/rand"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"bailiff/internal/session/entry"
	"bailiff/internal/testkit"
)

const (
	convert = "soffice --headless --convert-to pdf "
	roomy   = "memory_free_below = 0\nload_per_core = 0\n"
)

// office is a session with a small soffice on its PATH. Like the real one it
// hands over to a second program, whose name is this test's own.
type office struct {
	*testkit.Session
	t       *testing.T
	process string
}

func newOffice(t *testing.T, settings string) office {
	t.Parallel()
	m := testkit.Installed(t)
	o := office{t: t, process: "o" + rand.Text()[:10]}
	testkit.WriteFiles(t, m.Dir, map[string]string{
		"bin/soffice":      "#!/bin/sh\nexec \"${0%/*}/" + o.process + "\" \"$@\"\n",
		"bin/" + o.process: "#!/bin/sh\ncase $4 in\n'') echo open; read -r _;;\nbad.doc) echo 'Error: source file could not be loaded';;\ncrash.doc) exit 134;;\n*) echo converted;;\nesac\n",
	})
	testkit.WriteFiles(t, string(m.Home), map[string]string{"config.toml": "[apps]\n" + settings + "[[apps.app]]\nname = 'LibreOffice'\nprocesses = ['" + o.process + "']\n"})
	for i, variable := range m.Env {
		if strings.HasPrefix(variable, "PATH=") {
			m.Env[i] = strings.Replace(variable, "=", "="+filepath.Join(m.Dir, "bin")+":", 1)
		}
	}
	o.Session = m.Start(m.Repo(map[string]string{"tools/all.sh": "#!/bin/sh\n" + convert + "a.doc\n", "notes.md": convert + "a.doc\n"}))
	return o
}

// open starts a copy as the operator would.
func (o office) open() (pid string, quit func()) {
	cmd := exec.Command(filepath.Join(o.Dir, "bin", "soffice"))
	input, _ := cmd.StdinPipe()
	output, _ := cmd.StdoutPipe()
	testkit.Must(o.t, cmd.Start())
	_, err := output.Read(make([]byte, 1))
	testkit.Must(o.t, err)
	quit = func() { _, _ = input.Close(), cmd.Wait() }
	o.t.Cleanup(quit)
	return strconv.Itoa(cmd.Process.Pid), quit
}

func (o office) held(command string, says ...string) {
	o.t.Helper()
	before, _ := o.Exec(command)
	if !before.Held() {
		o.t.Fatalf("%s was not held: %s", command, before.Stdout)
	}
	before.Says(says...)
}

// runs wants the command let through, and the agent told afterwards what says has, or nothing.
func (o office) runs(command string, says ...string) {
	o.t.Helper()
	before, after := o.Exec(command)
	if before.Stdout != "" || len(says) == 0 && after.Stdout != "" {
		o.t.Fatalf("%s: %s%s", command, before.Stdout, after.Stdout)
	}
	after.Says(says...)
}

func (o office) allow() string {
	holds := o.Lines(entry.KindHold)
	return "bailiff allow " + gjson.GetBytes(holds[len(holds)-1].Body, "code").Str
}

func TestOneCopy(t *testing.T) {
	o := newOffice(t, roomy)
	o.runs(convert + "a.doc")
	pid, quit := o.open()
	o.held(convert+"a.doc", "already running", "pid "+pid+",", " MB", "This session started it")
	o.held(convert+"a.doc -env:UserInstallation=file:///tmp/own", "already running")
	o.held("open -n -a LibreOffice", "already running")
	if before, _ := o.Shell("open -a LibreOffice a.doc", 0, ""); before.Stdout != "" {
		t.Fatal(before.Stdout)
	}
	o.runs("cat notes.md; grep soffice notes.md")
	if before := o.Write("more.md", convert+"a.doc\n"); before.Stdout != "" {
		t.Fatal(before.Stdout)
	}
	o.held(o.allow())
	o.held(convert + "a.doc")
	o.Prompt(o.allow() + " --once")
	o.runs(convert + "a.doc")
	o.held(convert + "a.doc")
	quit()
	o.runs(convert + "a.doc")
}

func TestShortOfMemory(t *testing.T) {
	o := newOffice(t, "memory_free_below = 101\n")
	o.held(convert+"a.doc", "short of memory", "ask your user")
	o.Bailiff(o.Project, strings.Fields(o.allow())[1:]...).Want(0)
	o.runs(convert + "a.doc")
	o.runs(convert + "a.doc")
}

func TestFailures(t *testing.T) {
	o := newOffice(t, roomy)
	const found = `bailiff agent found "The file is empty" --changed "Fetched it again"`
	o.runs(found, "no failed launch")
	o.runs(convert + "a.doc; false")
	o.runs(convert+"bad.doc", "LibreOffice failed", "could not be loaded")
	o.held(convert+"a.doc", "has not found out why", "profile lock")
	o.Bailiff(o.Project, "agent", "found", "It broke").Want(2).Says("--changed")
	o.runs(found, "may be started again")
	o.runs(convert+"crash.doc", "exit status 134", "tell your user")
	o.runs(found, "only your user")
	o.held(convert+"a.doc", "failed 2 times")
	o.Prompt(o.allow())
	o.runs(convert+"bad.doc", "find out why")
	o.held(convert+"a.doc", "has not found out why")
	o.Bailiff(o.Project, "log").Want(0).Says("found why LibreOffice failed: The file is empty")
}

func TestScriptIsCheckedOnce(t *testing.T) {
	o := newOffice(t, roomy)
	o.held("tools/all.sh", "checked 'tools/all.sh' --changed")
	o.held("cd tools && sh all.sh", "tools/all.sh starts it")
	o.runs("bailiff agent checked notes.md --changed Nothing", "name tools/all.sh")
	o.runs("cd tools && bailiff agent checked all.sh --changed 'One call for all the files'", "may be run")
	o.runs("tools/all.sh")
	o.open()
	o.held("tools/all.sh", "already running")
}

func TestOperatorsOwnRow(t *testing.T) {
	name := "e" + rand.Text()[:10]
	o := newOffice(t, "memory_free_below = 101\n[[apps.app]]\nname = 'Emulator'\nprograms = ['"+name+"']\n")
	o.held(name+" -avd phone", "launch of Emulator")
}

func TestSwitchedOff(t *testing.T) {
	o := newOffice(t, "guard = false\n")
	o.open()
	o.runs(convert + "bad.doc")
}
